import { mean, range, sortBy, sum, takeRight } from 'lodash';

/** Row counts by day, where a day is a number of days since 1970. Empty days are left out. */
export type DailyCounts = ReadonlyMap<number, number>;

/** How many recent weeks show what a weekday is like. */
const PATTERN_WEEKS = 4;
/** A day with less than this share of the rows that it used to have was an outage. */
const OUTAGE_SHARE = 0.1;

/** The rows on a day's weekday in each earlier week that has any rows at all, oldest first. */
function earlierCounts(counts: DailyCounts, day: number): number[] {
  const first = Math.min(day, ...counts.keys());
  return range(day - 7, first - 1, -7)
    .filter(end => range(7).some(ago => counts.has(end - ago)))
    .map(end => counts.get(end) ?? 0)
    .reverse();
}

/** Whether a weekday has had rows in half of the recent weeks, or once had them every week. */
function isWorkingDay(earlier: number[]): boolean {
  const hadRows = earlier.map(Math.sign);
  const recent = takeRight(hadRows, PATTERN_WEEKS);
  return (
    sum(recent) >= Math.max(1, recent.length / 2) ||
    hadRows.join('').includes('1'.repeat(PATTERN_WEEKS))
  );
}

function withoutOutages(earlier: number[]): number[] {
  const normal: number[] = [];
  for (const count of earlier) {
    // Most of three weeks, so that one backfill makes no outage of what follows.
    const [, level = 0] = normal.length < 3 ? [] : sortBy(takeRight(normal, 3));
    if (count > level * OUTAGE_SHARE) {
      normal.push(count);
    }
  }
  return normal;
}

/**
 * The mean row count of a day's weekday, over its last `weeks` without an
 * outage. Undefined if that weekday is normally empty. `tentative` means that
 * there is only the table's first day to go by, which may be partial or a backfill.
 */
export function usualVolume(
  counts: DailyCounts,
  day: number,
  weeks: number,
): { usual: number; tentative: boolean } | undefined {
  const earlier = earlierCounts(counts, day);
  if (!isWorkingDay(earlier)) {
    return undefined;
  }
  const normal = withoutOutages(earlier);
  const fromFirstDay = (day - Math.min(...counts.keys())) % 7 === 0;
  const tentative = fromFirstDay && normal.length === 1;
  const reliable = fromFirstDay && !tentative ? normal.slice(1) : normal;
  return { usual: mean(takeRight(reliable, weeks)), tentative };
}
