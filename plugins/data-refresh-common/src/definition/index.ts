export type { Dataset, Definition, DefinitionContext } from './Definition';
export { durationSchema } from './durationSchema';
export { entityRefsSchema, EVERYONE } from './audienceSchema';
export * from './parseDefinition';
export * from './problems';
export * from './states';
export * from './suggest';
export * from './timezoneSchema';
export { listOf, mapping, oneOf } from './typed';
