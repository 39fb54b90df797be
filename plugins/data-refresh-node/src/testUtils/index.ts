/**
 * Jest suites that hold a source type or a watched tool to its contract.
 *
 * @packageDocumentation
 */

export * from './discoveryContract';
export * from './MockServer';
export * from './sourceContract';
export type * from './SourceRunner';
export * from './toolContract';
export * from './ToolMock';
