/**
 * Lets the Data Refresh plugin watch refreshes that run in Airbyte.
 *
 * @packageDocumentation
 */

export { dataRefreshModuleAirbyte as default } from './module';
