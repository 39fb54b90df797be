/**
 * Lets the Data Refresh plugin watch refreshes that run in Tableau.
 *
 * @packageDocumentation
 */

export { dataRefreshModuleTableau as default } from './module';
