/**
 * Lets the Data Refresh plugin query and check tables in BigQuery.
 *
 * @packageDocumentation
 */

export { dataRefreshModuleBigQuery as default } from './module';
