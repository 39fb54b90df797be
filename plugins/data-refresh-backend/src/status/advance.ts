import {
  durationToMillis,
  type DashboardState,
  type Schedule,
} from 'backstage-plugin-data-refresh-common';
import { isEqual } from 'lodash';
import { DAY } from '../time';
import { retryDeadline, retryLimit, slotAfter } from './deadlines';
import type { Status } from './Status';
import type { FinishedRun, StatusEvent, Terms } from './StatusEvent';

function firstSlot(
  schedule: Schedule,
  lastSlotAt: number | null,
  now: number,
): number | null {
  const last = lastSlotAt ?? -Infinity;
  if (schedule === 'manual' || !('every' in schedule)) {
    return slotAfter({ schedule, nextSlotAt: null }, Math.max(now, last));
  }
  // An interval is due at once, unless it last ran less than an interval ago.
  const due = Math.max(now, last + durationToMillis(schedule.every));
  return slotAfter({ schedule, nextSlotAt: due }, due - 1);
}

function withSchedule(status: Status, schedule: Schedule, now: number): Status {
  if (isEqual(schedule, status.schedule)) {
    return status;
  }
  const nextSlotAt = firstSlot(schedule, status.lastSlotAt, now);
  const limit = retryLimit({ schedule, nextSlotAt }, status.lastRunAt ?? now);
  const retryAt = status.retryAt && Math.min(status.retryAt, limit);
  return { ...status, schedule, nextSlotAt, retryAt };
}

function withoutOverdueSlots(status: Status, now: number): Status {
  return status.nextSlotAt !== null && status.nextSlotAt <= now
    ? { ...status, nextSlotAt: slotAfter(status, now) }
    : status;
}

function isRetryDue({ retryAt }: Status, now: number): boolean {
  return retryAt !== null && retryAt <= now;
}

function withState(status: Status, state: DashboardState, now: number): Status {
  if (state !== 'active' || status.state === 'active') {
    return { ...status, state };
  }
  // Resuming replays nothing and starts nothing.
  const resumed = { ...withoutOverdueSlots(status, now), state };
  return isRetryDue(resumed, now)
    ? { ...resumed, retryAt: resumed.nextSlotAt ?? resumed.retryAt }
    : resumed;
}

function declare(
  before: Status,
  state: DashboardState,
  terms: Terms | undefined,
  now: number,
): Status {
  const listed = { ...before, removedAt: null, invalid: !terms };
  if (!terms) {
    return withState(listed, state, now);
  }
  const { schedule, grace, version } = terms;
  const status = withState(withSchedule(listed, schedule, now), state, now);
  const retryAtOnce = status.failures > 0 && version !== status.version;
  return {
    ...status,
    grace,
    version,
    ...(retryAtOnce && { backoff: 0, retryAt: now }),
  };
}

function outcomeOf(
  status: Status,
  run: FinishedRun,
  now: number,
): Partial<Status> {
  switch (run.status) {
    case 'succeeded':
      return {
        servedRunId: run.id,
        lastSuccessAt: now,
        missedAt: null,
        failedRunId: null,
        failures: 0,
        backoff: 0,
        retryAt: null,
      };
    case 'failed': {
      // The failure of a version already replaced says nothing of the new one.
      const backoff = run.version === status.version ? status.backoff + 1 : 0;
      return {
        failedRunId: run.id,
        failures: status.failures + 1,
        backoff,
        retryAt: backoff ? retryDeadline(status, backoff, now) : now,
      };
    }
    case 'cancelled':
      // A cancelled retry must not come straight back.
      return isRetryDue(status, now)
        ? { retryAt: retryDeadline(status, Math.max(status.backoff, 1), now) }
        : {};
    default: {
      const madeUpFor = (status.lastSuccessAt ?? 0) >= (status.lastSlotAt ?? 0);
      const longWait = (status.nextSlotAt ?? Infinity) - now > DAY;
      return longWait && !madeUpFor ? { missedAt: status.missedAt ?? now } : {};
    }
  }
}

/** The facts of a status after an event. Its deadlines are left as they were. */
export function advance(
  status: Status,
  event: StatusEvent,
  now: number,
): Status {
  switch (event.type) {
    case 'declared':
      return declare(status, event.state, event.terms, now);
    case 'removed':
      return { ...status, removedAt: status.removedAt ?? now };
    case 'swept':
      return {
        ...status,
        lastSlotAt: event.slotAt,
        nextSlotAt: slotAfter(status, event.slotAt),
      };
    case 'queued':
      return {
        ...status,
        activeRunId: event.runId,
        runCount: status.runCount + 1,
        lastRunAt: now,
      };
    default:
      return {
        // Slots that came during the run, or waited behind retries, are passed over.
        ...withoutOverdueSlots(status, now),
        ...outcomeOf(status, event.run, now),
        activeRunId: null,
        lastRunId: event.run.id,
        lastRunAt: now,
      };
  }
}
