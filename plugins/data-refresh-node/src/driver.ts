/**
 * The contract of a query source's driver. It has an entry point of its own so
 * that the child process does not load Backstage's backend.
 *
 * @packageDocumentation
 */

export { standardDialect } from './Dialect';
export * from './connectionFailure';
export * from './epochToIso';
export * from './limitTo';
export * from './metadataRequest';
export * from './oneStatement';
export type * from './QueryDriver';
export * from './SourceError';
