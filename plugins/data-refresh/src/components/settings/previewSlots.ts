import {
  durationToMillis,
  nextSlot,
  type Dashboard,
  type Schedule,
} from 'backstage-plugin-data-refresh-common';

const RUNS_PREVIEWED = 5;

function intervalOf(schedule: Schedule | null): number | undefined {
  return schedule && schedule !== 'manual' && 'every' in schedule
    ? durationToMillis(schedule.every)
    : undefined;
}

/** The dashboard's latest slot, as far as its next and latest runs tell. */
function lastSlotOf(dashboard: Dashboard): number {
  const { schedule, nextRunAt, nextRunIsRetry, activeRun, lastRun } = dashboard;
  const interval = intervalOf(schedule);
  if (interval && nextRunAt && !nextRunIsRetry) {
    return Date.parse(nextRunAt) - interval;
  }
  const slotAt = activeRun?.slotAt ?? lastRun?.slotAt;
  return slotAt ? Date.parse(slotAt) : -Infinity;
}

/** When a dashboard would next run, if it had this schedule from `now` on. */
export function previewSlots(
  schedule: Schedule,
  dashboard: Dashboard,
  now: number,
): number[] {
  // An interval is due at once, unless it last ran less than an interval ago.
  const interval = intervalOf(schedule);
  const due = interval && Math.max(now, lastSlotOf(dashboard) + interval);
  const slots: number[] = [];
  let slot = nextSlot(schedule, due ? due - 1 : now, due);
  while (slot !== Infinity && slots.length < RUNS_PREVIEWED) {
    slots.push(slot);
    slot = nextSlot(schedule, slot);
  }
  return slots;
}
