/**
 * Runs a source type's driver in tests, for `describeSourceContract`.
 *
 * @packageDocumentation
 */

export { createSourceRunner } from './query/engine/createSourceRunner';
