/**
 * Lets the Data Refresh plugin query and check tables in Snowflake.
 *
 * @packageDocumentation
 */

export { dataRefreshModuleSnowflake as default } from './module';
