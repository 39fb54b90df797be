/**
 * Lets the Data Refresh plugin find the dashboards of Superset, and warn their readers.
 *
 * @packageDocumentation
 */

export { dataRefreshModuleSuperset as default } from './module';
