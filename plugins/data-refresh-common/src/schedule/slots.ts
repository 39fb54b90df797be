import { Cron, CronPattern } from 'croner';
import { LRUCache } from 'lru-cache';
import { DateTime } from 'luxon';
import { durationToMillis } from './duration';
import { cronPatterns, followsUpstream, type Schedule } from './Schedule';

type TimedSchedule = Exclude<Schedule, 'manual' | { after: 'upstream' }>;

/** The values that Croner has marked in a field, as a list. */
function listMarked(marks: number[]): string {
  return marks.flatMap((marked, value) => (marked ? [value] : [])).join(',');
}

function findNext(pattern: string, timezone: string, after: number): number {
  const [, , day, month, weekday] = pattern.split(' ');
  // Croner runs a listed time once, even if the clocks skip or repeat it, and a
  // wildcard by real time. Only a pattern for every hour should do the latter.
  const { minute, hour } = new CronPattern(pattern, timezone, {
    sloppyRanges: true,
  });
  const hours = hour.every(Boolean) ? '*' : listMarked(hour);
  const cron = new Cron(
    [listMarked(minute), hours, day, month, weekday].join(' '),
    {
      timezone,
      fixedTimeRule: 'no-wildcard',
      sloppyRanges: true,
      // In a crontab either day field may match, unless one begins with a star.
      domAndDow: day.startsWith('*') || weekday.startsWith('*'),
    },
  );
  return cron.nextRun(new Date(after))?.getTime() ?? Infinity;
}

const GAPS_A_PATTERN = 8;

/** By pattern and zone, stretches of time that are known to end in their first slot. */
const gaps = new LRUCache<string, { after: number; next: number }[]>({
  max: 10_000,
});

/** Croner is slow in a time zone, and a run asks about the same few slots many times. */
function nextOfPattern(
  pattern: string,
  timezone: string,
  after: number,
): number {
  const key = `${timezone} ${pattern}`;
  const known = gaps.get(key) ?? [];
  const gap = known.find(each => each.after <= after && after < each.next);
  if (gap) {
    return gap.next;
  }
  const next = findNext(pattern, timezone, after);
  gaps.set(key, [{ after, next }, ...known].slice(0, GAPS_A_PATTERN));
  return next;
}

function nextCandidate(
  schedule: TimedSchedule,
  after: number,
  anchor: number,
): number {
  if ('every' in schedule) {
    const every = durationToMillis(schedule.every);
    return anchor + (Math.floor((after - anchor) / every) + 1) * every;
  }
  if ('cron' in schedule) {
    return Math.min(
      ...cronPatterns(schedule.cron).map(pattern =>
        nextOfPattern(pattern, schedule.timezone, after),
      ),
    );
  }
  const days = schedule.days?.join(',') ?? '*';
  const times = schedule.times.map(time => time.split(':').map(Number));
  return Math.min(
    ...[...new Set(times.map(([, minute]) => minute))].map(minute => {
      const hours = times.flatMap(([h, m]) => (m === minute ? [h] : []));
      const pattern = `${minute} ${hours} * * ${days}`;
      return nextOfPattern(pattern, schedule.timezone, after);
    }),
  );
}

/**
 * The first slot later than `after`, or Infinity if there is none. Times are
 * epoch milliseconds; an interval's slots are counted from `anchor`.
 */
export function nextSlot(
  schedule: Schedule,
  after: number,
  anchor: number = after,
): number {
  if (schedule === 'manual' || followsUpstream(schedule)) {
    return Infinity;
  }
  let slot = nextCandidate(schedule, after, anchor);
  while (schedule.except && slot !== Infinity) {
    const local = DateTime.fromMillis(slot, { zone: schedule.timezone });
    if (!schedule.except.includes(local.toFormat('yyyy-MM-dd'))) {
      break;
    }
    const endOfDay = Math.max(slot, local.endOf('day').toMillis());
    slot = nextCandidate(schedule, endOfDay, anchor);
  }
  return slot;
}

/** The last slot up to `now`, given that `due` is a slot that has come. */
export function latestSlot(
  schedule: Schedule,
  due: number,
  now: number,
): number {
  // Halving the span keeps a year of downtime as cheap as a minute of it.
  let latest = due;
  let bound = now;
  let following = nextSlot(schedule, latest, due);
  while (following <= bound) {
    const middle = Math.floor((following + bound) / 2);
    const later = nextSlot(schedule, middle, due);
    latest = later <= bound ? later : following;
    bound = later <= bound ? bound : middle;
    following = nextSlot(schedule, latest, due);
  }
  return latest;
}
