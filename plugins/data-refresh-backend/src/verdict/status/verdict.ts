import type { Verdict } from 'backstage-plugin-data-refresh-common';
import { hasCome } from '../../platform/time';
import { isLapsed } from './deadlines';
import type { Status } from './Status';

/** The verdicts that call for someone to act, the most urgent first. */
export const TROUBLE: readonly Verdict[] = [
  'failing',
  'invalid',
  'check_failed',
  'unknown',
  'stale',
];

/** What is wrong with its own data, whether or not it is paused or archived. */
export function troubleOf(status: Status, now: number): Verdict | null {
  if (status.invalid) {
    return 'invalid';
  }
  if (status.failures > 0 || status.switchedOff) {
    return 'failing';
  }
  if (hasCome(status.checkFailedAt, now)) {
    return 'check_failed';
  }
  if (hasCome(status.unknownAt, now)) {
    return 'unknown';
  }
  return hasCome(status.staleAt, now) ? 'stale' : null;
}

/** Whether the data can be trusted at `now`, given the upstreams in trouble. */
export function verdictOf(
  status: Status,
  causes: Status[],
  now: number,
): Verdict {
  const trouble = troubleOf(status, now);
  if (trouble === 'invalid' || trouble === 'failing') {
    return trouble;
  }
  if (status.state === 'archived') {
    return 'archived';
  }
  if (trouble === 'check_failed') {
    return trouble;
  }
  if (status.state === 'paused') {
    return 'paused';
  }
  if (isLapsed(status, now)) {
    return 'plan_lapsed';
  }
  if (trouble === 'unknown') {
    return trouble;
  }
  const upstreamProblem = causes.length > 0 || status.readWhileBroken;
  if (!status.scheduled && !upstreamProblem) {
    return 'not_scheduled';
  }
  if (trouble) {
    return trouble;
  }
  if (status.lastSuccessAt === null) {
    return 'awaiting_first_run';
  }
  return upstreamProblem ? 'upstream_problem' : 'up_to_date';
}

/** Whether it is paused, archived or lapsed. */
export function isHalted(status: Status, now: number): boolean {
  return status.state !== 'active' || isLapsed(status, now);
}

/** Whether it needs attention for trouble of its own. */
export function raisesAlarm(status: Status, now: number): boolean {
  const trouble = troubleOf(status, now);
  if (status.state !== 'active') {
    return status.state === 'paused' && trouble === 'check_failed';
  }
  return trouble === 'stale' || trouble === 'unknown'
    ? !isLapsed(status, now)
    : trouble !== null;
}

/** Whether an upstream in trouble would go unnoticed but for its dependants. */
export function isSilent(cause: Status, now: number): boolean {
  return isHalted(cause, now) && !raisesAlarm(cause, now);
}

/** Whether it needs attention on behalf of an upstream. */
export function standsInFor(
  status: Status,
  causes: Status[],
  now: number,
): boolean {
  return !isHalted(status, now) && causes.some(cause => isSilent(cause, now));
}

export function needsAttention(
  status: Status,
  causes: Status[],
  now: number,
): boolean {
  return raisesAlarm(status, now) || standsInFor(status, causes, now);
}
