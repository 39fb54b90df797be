export * from './duration';
export * from './fitTimezone';
export * from './Schedule';
export * from './slots';
