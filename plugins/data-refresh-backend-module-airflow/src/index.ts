/**
 * Lets the Data Refresh plugin watch refreshes that run in Airflow.
 *
 * @packageDocumentation
 */

export { dataRefreshModuleAirflow as default } from './module';
