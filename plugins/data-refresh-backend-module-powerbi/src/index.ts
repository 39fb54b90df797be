/**
 * Lets the Data Refresh plugin watch refreshes that run in Power BI.
 *
 * @packageDocumentation
 */

export { dataRefreshModulePowerBi as default } from './module';
