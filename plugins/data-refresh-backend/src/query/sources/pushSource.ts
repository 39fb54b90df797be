import {
  listOf,
  mapping,
  PUSH,
  text,
} from 'backstage-plugin-data-refresh-common';
import type { PushSource } from './Source';

const targetSchema = mapping({
  models: listOf(text).optional(),
  namespace: text.optional(),
  job: text.optional(),
})
  .refine(
    ({ namespace, job }) => (namespace === undefined) === (job === undefined),
    'An OpenLineage job is named by both namespace and job.',
  )
  .optional();

/** The push source has no credentials, so any catalog file may use it. */
export function pushSource(timezone: string): PushSource {
  return {
    kind: 'pushed',
    name: PUSH,
    type: { type: PUSH, targetSchema },
    local: true,
    settings: undefined,
    timezone,
    allows: () => true,
  };
}
