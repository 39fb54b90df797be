/**
 * Every verdict, in order of precedence: a dashboard gets the first that
 * applies.
 *
 * @public
 */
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

/**
 * Whether a dashboard's numbers can be trusted now.
 *
 * @public
 */
export type Verdict = (typeof VERDICTS)[number];

/** The verdicts that call for someone to act, the most urgent first. */
export const TROUBLE_VERDICTS = [
  'failing',
  'invalid',
  'check_failed',
  'unknown',
  'stale',
] as const satisfies readonly Verdict[];

/** A verdict that says something is wrong with the dashboard's own data. */
export type TroubleVerdict = (typeof TROUBLE_VERDICTS)[number];
