/**
 * Puts what the Data Refresh plugin discovers into the catalog.
 *
 * @packageDocumentation
 */

export { catalogModuleDataRefresh as default } from './module';
