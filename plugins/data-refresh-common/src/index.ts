/**
 * What the Data Refresh frontend, backend and other clients share.
 *
 * @packageDocumentation
 */

export * from './annotations';
export * from './api';
export * from './client';
export * from './definition';
export * from './permissions';
export * from './retryAfterMs';
export * from './runs';
export * from './schedule';
export * from './signals';
