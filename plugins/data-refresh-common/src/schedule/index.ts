export * from './duration';
export * from './Schedule';
export * from './slots';
export * from './windowsZones';
