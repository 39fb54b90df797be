import {
  nextSlot,
  windowsZones,
  type Schedule,
} from 'backstage-plugin-data-refresh-common/internal';

/** The whole-hour offsets, the smallest first. In these names, plus is west. */
const OFFSETS = Array.from({ length: 12 }, (_, index) => [
  `Etc/GMT-${index + 1}`,
  `Etc/GMT+${index + 1}`,
]).flat();

/** Tried before the other cities whose clocks change on the same days. */
const WELL_KNOWN = [
  'America/New_York',
  'America/Chicago',
  'America/Denver',
  'America/Los_Angeles',
  'Europe/London',
  'Europe/Berlin',
];

/**
 * Moves a schedule into a time zone in which `nextRunAt` is its first slot after
 * `after`, or failing that any slot of it. It is undefined if no zone will do.
 * The zones that assume least are tried first: `lastZone`, the schedule's
 * own, a fixed offset, and only then a city.
 */
export function fitTimezone(
  schedule: Schedule,
  known: { nextRunAt: number; after: number; lastZone?: string },
): Schedule | undefined {
  if (schedule === 'manual' || !('cron' in schedule || 'times' in schedule)) {
    return schedule;
  }
  const { nextRunAt, after, lastZone = schedule.timezone } = known;
  const candidates = [
    lastZone,
    schedule.timezone,
    'UTC',
    ...OFFSETS,
    ...WELL_KNOWN,
    ...windowsZones().map(zone => zone._type),
  ].map(timezone => ({ ...schedule, timezone }));
  const firstAfter = (time: number): Schedule | undefined =>
    candidates.find(each => nextSlot(each, time) === nextRunAt);
  return (
    firstAfter(Math.min(after, nextRunAt - 1)) ?? firstAfter(nextRunAt - 1)
  );
}
