import {
  followsUpstream,
  nextSlot,
  type Schedule,
} from 'backstage-plugin-data-refresh-common/internal';
import {
  DAY,
  earliest,
  earliestAfter,
  finite,
  hasCome,
  HOUR,
  MINUTE,
} from '../../platform/time';
import type { Status, Watch } from './Status';

const RETRY_DELAYS = [1, 5, 15, 60, 4 * 60, 12 * 60, 24 * 60].map(
  minutes => minutes * MINUTE,
);

const UPSTREAM_GRACE = HOUR;
/** How long a tool may leave an answer owing. */
export const UNKNOWN_AFTER = 15 * MINUTE;
/** Other tools and their clocks may run a slot up to this early. */
export const EARLY = 10 * MINUTE;

/** The first slot of a dashboard's schedule after `time`, if it has one. */
export function slotAfter(
  { schedule, nextSlotAt }: Pick<Status, 'schedule' | 'nextSlotAt'>,
  time: number,
): number | null {
  return finite(nextSlot(schedule, time, nextSlotAt ?? time));
}

/**
 * When data refreshed at `refreshedAt` goes stale: at the second missed slot, or
 * a day after the first if the second is further off. Infinity for `manual`.
 */
export function staleDeadline(
  schedule: Schedule,
  grace: number | null,
  refreshedAt: number,
): number {
  const after = (time: number): number =>
    time === Infinity ? time : nextSlot(schedule, time, refreshedAt);

  const first = after(refreshedAt);
  if (grace !== null) {
    return first + grace;
  }
  const second = after(first);
  // The margin is for the day on which the clocks go back.
  if (second >= first + DAY + 2 * HOUR) {
    return first + DAY;
  }
  // The shorter of two gaps is the period: the longer may be a weekend.
  const period = Math.min(second - first, after(second) - second);
  return Math.max(second, refreshedAt + 2 * period);
}

/** The latest that a retry may be: back-off must not outlast the schedule. */
export function retryLimit(
  status: Pick<Status, 'schedule' | 'nextSlotAt'>,
  failedAt: number,
): number {
  return slotAfter(status, failedAt + HOUR - 1) ?? Infinity;
}

/** When to try again after the `backoff`-th failure in a row. */
export function retryDeadline(
  status: Pick<Status, 'schedule' | 'nextSlotAt'>,
  backoff: number,
  failedAt: number,
): number {
  const delay = RETRY_DELAYS[Math.min(backoff, RETRY_DELAYS.length) - 1];
  return Math.min(failedAt + delay, retryLimit(status, failedAt));
}

function isDeclared(status: Status): boolean {
  return !status.invalid && status.removedAt === null;
}

/** Whether the sweep may start the dashboard's runs. */
export function isLive(status: Status): boolean {
  return status.state === 'active' && isDeclared(status);
}

/** Whether the portal starts the dashboard's runs. */
export function isDriven({ kind, triggered }: Status): boolean {
  return kind === 'queried' || triggered;
}

/** A refresh that runs elsewhere is never retried. */
export function isRetrying({ kind, failures }: Status): boolean {
  return kind === 'queried' && failures > 0;
}

export function isLapsed({ lapsesAt }: Status, now: number): boolean {
  return hasCome(lapsesAt, now);
}

/** Whether a run that is due would start. */
export function mayRun(status: Status, now: number): boolean {
  return isLive(status) && !isLapsed(status, now);
}

/** Whether an extra run is due, provided that all is well upstream. */
export function isOwed(status: Status, now: number): boolean {
  return (
    status.runOwed &&
    status.kind === 'queried' &&
    status.activeRunId === null &&
    mayRun(status, now)
  );
}

export function isMuted({ mute }: Status, now: number): boolean {
  return mute !== null && Date.parse(mute.until) > now;
}

export function isInMaintenance(
  { maintenance }: Pick<Status, 'maintenance'>,
  now: number,
): boolean {
  return !!maintenance && maintenance.from <= now && now < maintenance.until;
}

export function runsBySchedule(status: Status): boolean {
  return status.schedule !== 'manual' && isLive(status);
}

/** Whether a failure will be retried. A manual dashboard's is, once, if the query has changed since. */
export function awaitsRetry(status: Status): boolean {
  const { schedule, backoff, lapsesAt, retryAt } = status;
  const isRepaired = backoff === 0 && !hasCome(lapsesAt, retryAt ?? 0);
  return (
    isRetrying(status) &&
    isLive(status) &&
    (schedule !== 'manual' || isRepaired)
  );
}

/** Whether every direct upstream has refreshed since its last run started. */
export function isBehindUpstream({ upstreamAt, lastStartAt }: Status): boolean {
  return upstreamAt !== null && upstreamAt > (lastStartAt ?? -Infinity);
}

/** When a `maxAge` check fails, unless there is a good run first. */
export function ageDeadline(status: Status, maxAge: number): number {
  return (status.lastSuccessAt ?? status.firstSeenAt) + maxAge;
}

function nextRunAt(status: Status): number | null {
  // A retry or an upstream run waits, since the run in flight may make it needless.
  const isIdle = status.activeRunId === null;
  if (isRetrying(status)) {
    return isIdle && awaitsRetry(status) ? status.retryAt : null;
  }
  if (!runsBySchedule(status)) {
    return null;
  }
  if (!followsUpstream(status.schedule)) {
    return status.nextSlotAt;
  }
  return isIdle && isBehindUpstream(status) && isDriven(status)
    ? status.dueSince
    : null;
}

/** When its data counts as refreshed. A run elsewhere that ends just before a slot is that slot's. */
function creditedAt(status: Status): number {
  const { schedule, lastSuccessAt, firstSeenAt } = status;
  if (lastSuccessAt === null || isDriven(status)) {
    return lastSuccessAt ?? firstSeenAt;
  }
  const slot = nextSlot(schedule, lastSuccessAt, lastSuccessAt);
  if (slot - lastSuccessAt > EARLY) {
    return lastSuccessAt;
  }
  const gap = nextSlot(schedule, slot, lastSuccessAt) - slot;
  return slot - lastSuccessAt <= gap / 10 ? slot : lastSuccessAt;
}

/**
 * Since when a run after upstream is due. A tool starts one as soon as the upstream's
 * data is ready, which can be before the upstream's run ends.
 */
function upstreamDueSince(status: Status): number | null {
  const { watch, upstreamAt, lastStartAt, lastSuccessAt } = status;
  if (!watch?.followsTool) {
    return status.dueSince;
  }
  const startedAt = Math.min(lastStartAt ?? 0, lastSuccessAt ?? 0);
  return startedAt < (watch.upstreamStartedAt ?? Infinity) ? upstreamAt : null;
}

function staleAt(status: Status): number {
  const { schedule, grace, missedAt } = status;
  if (schedule === 'manual') {
    return Infinity;
  }
  if (followsUpstream(schedule)) {
    return (upstreamDueSince(status) ?? Infinity) + (grace ?? UPSTREAM_GRACE);
  }
  return Math.min(
    staleDeadline(schedule, grace, creditedAt(status)),
    missedAt ?? Infinity,
  );
}

/** Checks and polls go on while paused: the data is still being read. */
export function isObserved(status: Status): boolean {
  return isDeclared(status) && status.state !== 'archived';
}

export function activeWatch(status: Status): Watch | null {
  return isObserved(status) ? status.watch : null;
}

/** When the verdict becomes Check failed, unless a run comes first. */
export function checkDeadline(status: Status): number | null {
  return earliest([
    status.checksPassUntil,
    ageDeadline(status, status.maxAge ?? Infinity),
  ]);
}

/** When the verdict becomes Unknown, unless the tool answers first. */
export function answerDeadline(status: Status): number | null {
  const watch = activeWatch(status);
  return (
    watch &&
    earliest([watch.dueAt, watch.silence?.since ?? null])! + UNKNOWN_AFTER
  );
}

export function verdictDeadlines(status: Status): (number | null)[] {
  return [
    status.staleAt,
    checkDeadline(status),
    answerDeadline(status),
    status.lapsesAt,
    status.maintenance?.from ?? null,
    status.maintenance?.until ?? null,
  ];
}

/** The next moment at which time alone can change the dashboard's own verdict, or begin or end its maintenance. */
export function nextVerdictDeadline(
  status: Status,
  now: number,
): number | null {
  return earliestAfter(now, verdictDeadlines(status));
}

function nextCheckAt(status: Status): number | null {
  return isObserved(status) && status.checkRunId === null
    ? status.checksDueAt
    : null;
}

/** Brings the derived part of a status in line with its facts. */
export function withDeadlines(status: Status): Status {
  return {
    ...status,

    // A job that fails only because a model does is still running on time.
    staleAt: finite(
      staleAt(
        status.failureExplained
          ? { ...status, lastSuccessAt: status.lastStartAt }
          : status,
      ),
    ),
    nextRunAt: nextRunAt(status),

    nextCheckAt: nextCheckAt(status),
    pollAt: activeWatch(status)?.askAt ?? null,
    maintenanceEndsAt: status.maintenance?.until ?? null,
  };
}
