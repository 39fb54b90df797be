export {
  escalationSchema,
  OWNER,
  routesSchema,
  type Alerts,
  type Escalation,
} from './alertsSchema';
export * from './Check';
export { monitorsSchema, PUSH } from './Definition';
export { MAX_CHECKS } from './checksSchema';
export type {
  Dataset,
  Definition,
  DefinitionContext,
  MonitorMode,
  Stretch,
} from './Definition';
export { durationSchema } from './durationSchema';
export {
  entityRefSchema,
  entityRefsSchema,
  EVERYONE,
  readersSchema,
} from './audienceSchema';
export { objectiveSchema } from './objectiveSchema';
export * from './parseDefinition';
export * from './problems';
export { linkSchema } from './linkSchema';
export { scheduleInputSchema } from './scheduleInputSchema';
export * from './states';
export * from './suggest';
export { checkOfTable, type WatchedTable } from './tablesSchema';
export * from './tier';
export * from './timezoneSchema';
export { listOf, mapping, oneOf, text } from './typed';
