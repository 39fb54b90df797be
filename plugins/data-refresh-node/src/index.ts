/**
 * The extension points of the Data Refresh backend plugin.
 *
 * @packageDocumentation
 */

export * from './AlertChannelType';
export type * from './BlobStore';
export * from './Dialect';
export * from './extensions';
export * from './Listing';
export * from './QuerySourceType';
export * from './SessionWithoutRuns';
export * from './SourceError';
export * from './RunReport';
export * from './ToolError';
export * from './toolHttp';
export * from './toolList';
export * from './toolOutcome';
export * from './toolTimeSchema';
export * from './toolTimezone';
export * from './toolUrl';
export * from './WatchedToolType';
