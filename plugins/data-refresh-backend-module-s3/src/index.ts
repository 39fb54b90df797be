/**
 * Lets the Data Refresh plugin keep snapshots in S3-compatible storage.
 *
 * @packageDocumentation
 */

export { dataRefreshModuleS3 as default } from './module';
