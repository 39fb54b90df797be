import { nextSlot, type Schedule } from 'backstage-plugin-data-refresh-common';
import { HOUR, MINUTE } from '../time';
import type { Status } from './Status';

const RETRY_DELAYS = [1, 5, 15, 60, 4 * 60, 12 * 60, 24 * 60].map(
  minutes => minutes * MINUTE,
);

/** The first slot of a dashboard's schedule after `time`, if it has one. */
export function slotAfter(
  { schedule, nextSlotAt }: Pick<Status, 'schedule' | 'nextSlotAt'>,
  time: number,
): number | null {
  const slot = nextSlot(schedule, time, nextSlotAt ?? time);
  return slot === Infinity ? null : slot;
}

/** When data refreshed at `refreshedAt` goes stale. Infinity for `manual`. */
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
  if (second === Infinity) {
    return second;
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

/** Whether the sweep starts runs for it. */
export function runsBySchedule(status: Status): boolean {
  return (
    status.schedule !== 'manual' &&
    status.state === 'active' &&
    !status.invalid &&
    status.removedAt === null
  );
}

function nextRunAt(status: Status): number | null {
  if (!runsBySchedule(status)) {
    return null;
  }
  if (status.failures === 0) {
    return status.nextSlotAt;
  }
  // The run in flight decides whether there is anything left to retry.
  return status.activeRunId === null ? status.retryAt : null;
}

/** Brings the derived part of a status in line with its facts. */
export function withDeadlines(status: Status): Status {
  const scheduled = status.schedule !== 'manual';
  const staleAt = Math.min(
    staleDeadline(
      status.schedule,
      status.grace,
      status.lastSuccessAt ?? status.firstSeenAt,
    ),
    status.missedAt ?? Infinity,
  );
  return {
    ...status,
    scheduled,
    staleAt: scheduled && staleAt !== Infinity ? staleAt : null,
    nextRunAt: nextRunAt(status),
  };
}
