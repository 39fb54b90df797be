import {
  durationToMillis,
  type DashboardState,
  type Schedule,
} from 'backstage-plugin-data-refresh-common/internal';
import { isEqual } from 'lodash';
import { hasCome, HOUR } from '../../platform/time';
import { isBehindUpstream, isDriven, retryLimit, slotAfter } from './deadlines';
import type { Status, Watch } from './Status';
import type { Terms } from './StatusEvent';

export function firstSlot(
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

/** For a refresh that another tool starts, an interval is counted from its last good run. */
export function withExpectedSlot(status: Status, now: number): Status {
  const { schedule, lastSuccessAt } = status;
  return isDriven(status)
    ? status
    : {
        ...status,
        nextSlotAt: slotAfter({ schedule, nextSlotAt: lastSuccessAt }, now),
      };
}

export function withSchedule(
  status: Status,
  schedule: Schedule,
  now: number,
): Status {
  if (isEqual(schedule, status.schedule)) {
    return status;
  }
  const nextSlotAt = firstSlot(schedule, status.lastSlotAt, now);
  const limit = retryLimit({ schedule, nextSlotAt }, status.lastRunAt ?? now);
  const retryAt = status.retryAt && Math.min(status.retryAt, limit);
  return withExpectedSlot(
    {
      ...status,
      schedule,
      nextSlotAt,
      retryAt,
      upstreamAt: null,
      dueSince: null,
    },
    now,
  );
}

export function withoutOverdueSlots(status: Status, now: number): Status {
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
    runOwed: false,
    // Its tool may have been switched on too, which the next poll is to tell.
    watch: status.watch && {
      ...status.watch,
      toolSwitchedOff: false,
      scheduleReadAt: null,
    },
    lastStartAt: isBehindUpstream(status) ? now : status.lastStartAt,
  };
  return hasCome(resumed.retryAt, now)
    ? { ...resumed, retryAt: resumed.nextSlotAt ?? now + HOUR }
    : resumed;
}

function watchOf(before: Status, terms: Terms, now: number): Watch | null {
  if (terms.kind !== 'watched') {
    return null;
  }
  const followsTool = terms.schedule === 'manual';
  if (before.watch && before.version === terms.version) {
    return { ...before.watch, followsTool, askAt: now };
  }
  return {
    followsTool,
    toolSchedule: 'manual',
    toolSwitchedOff: false,
    scheduleReadAt: null,
    dueAt: now,
    askAt: now,
    requests: 0,
    answeredAt: null,
    silence: null,
  };
}

/** The facts of a status after the catalog has declared it anew. */
export function declare(
  before: Status,
  state: DashboardState,
  terms: Terms | undefined,
  now: number,
): Status {
  const listed = { ...before, removedAt: null, invalid: !terms };
  if (!terms) {
    return withState(listed, state, now);
  }
  const { grace, version, kind, triggered, deadline = 'schedule' } = terms;
  const watch = watchOf(before, terms, now);
  // An override of the schedule may be older than the definition's `deadline`.
  const own = deadline === 'schedule' ? terms.schedule : 'manual';
  const schedule = watch?.followsTool ? watch.toolSchedule : own;
  const status = withState(
    withSchedule({ ...listed, kind, triggered, watch }, schedule, now),
    state,
    now,
  );
  const retryAtOnce = status.failures > 0 && version !== status.version;
  // The slots that came while it was invalid are made up with one run.
  const behind =
    before.invalid &&
    before.version !== null &&
    status.failures === 0 &&
    hasCome(status.nextSlotAt, now);
  return {
    ...(behind
      ? { ...withoutOverdueSlots(status, now), runOwed: true }
      : status),
    grace,
    deadline,
    version,
    ...(retryAtOnce && { backoff: 0, retryAt: now }),
  };
}
