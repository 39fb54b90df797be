import {
  durationToMillis,
  type DashboardState,
  type Schedule,
} from 'backstage-plugin-data-refresh-common';
import { isEqual } from 'lodash';
import { DAY, hasCome, HOUR } from '../time';
import {
  isBehindUpstream,
  retryDeadline,
  retryLimit,
  slotAfter,
} from './deadlines';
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
  return {
    ...status,
    schedule,
    nextSlotAt,
    retryAt,
    upstreamAt: null,
    dueSince: null,
  };
}

function withoutOverdueSlots(status: Status, now: number): Status {
  return hasCome(status.nextSlotAt, now)
    ? { ...status, nextSlotAt: slotAfter(status, now) }
    : status;
}

function withState(status: Status, state: DashboardState, now: number): Status {
  if (state !== 'active' || status.state === 'active') {
    return { ...status, state };
  }
  // Resuming replays nothing and starts nothing.
  const resumed = {
    ...withoutOverdueSlots(status, now),
    state,
    rereadDue: false,
    lastStartAt: isBehindUpstream(status) ? now : status.lastStartAt,
  };
  return hasCome(resumed.retryAt, now)
    ? { ...resumed, retryAt: resumed.nextSlotAt ?? now + HOUR }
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

function follow(status: Status, now: number): Status {
  if (!isBehindUpstream(status)) {
    return status;
  }
  // As a slot does, fresh upstream data cuts a long back-off short.
  const limit = Math.max(now, (status.lastRunAt ?? now) + HOUR);
  return {
    ...status,
    dueSince: status.dueSince ?? now,
    retryAt: status.retryAt && Math.min(status.retryAt, limit),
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
        dueSince: (status.upstreamAt ?? 0) > run.startedAt ? now : null,
        readWhileBroken: !!run.readWhileBroken,
        rereadDue: !!run.readWhileBroken,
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
      return hasCome(status.retryAt, now)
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
    case 'upstreamRefreshed':
      return follow({ ...status, upstreamAt: event.upstreamAt }, now);
    case 'checks':
      return { ...status, ...event.facts };
    case 'queued':
      return {
        ...status,
        activeRunId: event.runId,
        runCount: status.runCount + 1,
        rereadDue: false,
        lastRunAt: now,
      };
    default:
      return {
        // Slots that came during the run, or waited behind retries, are passed over.
        ...withoutOverdueSlots(status, now),
        ...outcomeOf(status, event.run, now),
        activeRunId: null,
        lastRunId: event.run.id,
        lastStartAt: event.run.startedAt,
        lastRunAt: now,
      };
  }
}
