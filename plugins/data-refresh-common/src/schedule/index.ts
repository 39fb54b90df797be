export * from './duration';
export * from './Schedule';
