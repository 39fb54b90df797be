import { z } from 'zod';

/**
 * The causes for which a run fails or is skipped.
 *
 * @public
 */
export const FAILURE_CLASSES = [
  'connection_auth',
  'connection_unreachable',
  'connection_timeout',
  'ssl_failed',
  'connection_removed',
  'schema_drift',
  'query_error',
  'keys_missing',
  'check_blocked',
  'guard_refused',
  'too_large',
  'run_timeout',
  'disk_full',
  'lost',
  'runner_unavailable',
  'internal_error',
  'external',
  'plan_lapsed',
  'missed',
] as const;

/**
 * One of {@link FAILURE_CLASSES}.
 *
 * @public
 */
export type FailureClass = (typeof FAILURE_CLASSES)[number];

export const failureSchema = z
  .object({
    class: z
      .string()
      .describe(
        `One of ${FAILURE_CLASSES.join(', ')}. Later releases may add more`,
      ),
    reason: z.string().describe('A fixed sentence, safe to show to anyone'),
    detail: z
      .string()
      .optional()
      .describe("The engine's message, for those who may read the data"),
  })
  .meta({ id: 'Failure' });

/**
 * Why a run failed or was skipped.
 *
 * @public
 */
export type Failure = z.infer<typeof failureSchema>;
