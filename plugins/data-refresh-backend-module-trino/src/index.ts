/**
 * Lets the Data Refresh plugin query Trino.
 *
 * @packageDocumentation
 */

export { dataRefreshModuleTrino as default } from './module';
