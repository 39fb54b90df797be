export * from './dashboard';
export * from './data';
export * from './failure';
export { pageSchema, type Abilities, type Page } from './parts';
export * from './queries';
export * from './run';
export * from './summary';
export * from './verdict';
