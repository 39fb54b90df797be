/**
 * The contract of a query source's driver. It has an entry point of its own so
 * that the child process does not load Backstage's backend.
 *
 * @packageDocumentation
 */

export { standardDialect } from './Dialect';
export type * from './QueryDriver';
export * from './SourceError';
