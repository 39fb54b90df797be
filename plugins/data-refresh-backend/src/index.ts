/**
 * The backend of the Data Refresh plugin.
 *
 * @packageDocumentation
 */

export { dataRefreshPlugin as default } from './plugin';
