/**
 * What the packages of Data Refresh share among themselves. This is not a
 * public API: any release may change it.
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
