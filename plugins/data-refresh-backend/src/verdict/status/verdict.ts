import type {
  TroubleVerdict,
  Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import { hasCome } from '../../platform/time';
import type { Reads } from '../upstream/traceReads';
import {
  activeWatch,
  answerDeadline,
  checkDeadline,
  isLapsed,
} from './deadlines';
import { scheduleProblem } from './sentences';
import type { Status } from './Status';

/**
 * Whether trouble upstream reaches a dashboard. A paused, archived or lapsed
 * upstream is not flagged, so its active dependants are.
 */
export type UpstreamState = 'healthy' | 'flagged' | 'unflagged';

/** What is paused here is expected to be off in its tool too. */
export function isSwitchedOff(status: Status): boolean {
  const watch = activeWatch(status);
  return (
    status.state === 'active' && !!watch?.followsTool && watch.toolSwitchedOff
  );
}

/** What is wrong with the dashboard's own data, even if it is paused or archived. */
export function troubleOf(status: Status, now: number): TroubleVerdict | null {
  if (status.invalid) {
    return 'invalid';
  }
  if (status.failures > 0 || isSwitchedOff(status)) {
    return 'failing';
  }
  if (hasCome(checkDeadline(status), now)) {
    return 'check_failed';
  }
  if (hasCome(answerDeadline(status), now) || scheduleProblem(status)) {
    return 'unknown';
  }
  return hasCome(status.staleAt, now) ? 'stale' : null;
}

/** A job's status without the failure that the failed models it posted account for. */
export function withoutExplainedFailure(status: Status): Status {
  return status.failureExplained ? { ...status, failures: 0 } : status;
}

/** For what has no deadline of its own, and no trouble here or upstream. */
function verdictWithoutDeadline(status: Status, reads?: Reads): Verdict {
  if (status.deadline === 'none') {
    return status.lastSuccessAt === null ? 'not_scheduled' : 'up_to_date';
  }
  if (reads && !reads.doubt) {
    return 'up_to_date';
  }
  return reads?.doubt?.why === 'never_ran' ? 'awaiting_first_run' : 'unknown';
}

/** Whether the data can be trusted at `now`, given the upstreams in trouble. */
export function verdictOf(
  status: Status,
  upstream: UpstreamState,
  now: number,
  reads?: Reads,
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
  const upstreamProblem = upstream !== 'healthy' || status.readWhileBroken;
  if (status.deadline !== 'schedule') {
    return upstreamProblem
      ? 'upstream_problem'
      : verdictWithoutDeadline(status, reads);
  }
  if (status.schedule === 'manual' && !upstreamProblem) {
    return 'not_scheduled';
  }
  if (trouble) {
    return trouble;
  }
  if (status.lastSuccessAt === null && !status.readWhileBroken) {
    return 'awaiting_first_run';
  }
  return upstreamProblem ? 'upstream_problem' : 'up_to_date';
}

/** Whether the dashboard is paused, archived or lapsed. */
export function isHalted(status: Status, now: number): boolean {
  return status.state !== 'active' || isLapsed(status, now);
}

/** Whether the dashboard needs attention for its own trouble. */
export function raisesAlarm(status: Status, now: number): boolean {
  const trouble = troubleOf(withoutExplainedFailure(status), now);
  if (status.state !== 'active') {
    return status.state === 'paused' && trouble === 'check_failed';
  }
  return trouble === 'stale' || trouble === 'unknown'
    ? !isLapsed(status, now)
    : trouble !== null;
}

/** Whether the dashboard needs attention on behalf of an unflagged upstream. */
export function standsInFor(
  status: Status,
  upstream: UpstreamState,
  now: number,
): boolean {
  return upstream === 'unflagged' && !isHalted(status, now);
}

export function needsAttention(
  status: Status,
  upstream: UpstreamState,
  now: number,
): boolean {
  return raisesAlarm(status, now) || standsInFor(status, upstream, now);
}
