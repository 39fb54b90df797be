/** Every verdict, in order of precedence: a dashboard gets the first that applies. */
export const VERDICTS = [
  'invalid',
  'failing',
  'archived',
  'check_failed',
  'paused',
  'plan_lapsed',
  'unknown',
  'not_scheduled',
  'awaiting_first_run',
  'stale',
  'upstream_problem',
  'up_to_date',
] as const;

/** Whether a dashboard's numbers can be trusted now. */
export type Verdict = (typeof VERDICTS)[number];
