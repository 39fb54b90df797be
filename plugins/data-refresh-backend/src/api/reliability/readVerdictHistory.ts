import type {
  TimeByKind,
  VerdictHistory,
} from 'backstage-plugin-data-refresh-common/internal';
import { range } from 'lodash';
import { DateTime } from 'luxon';
import type { Context } from '../../platform/Context';
import { toIso, type Period } from '../../platform/time';
import { findIntervals, type Interval } from '../../verdict/history/intervals';
import { recordHistory } from '../../verdict/history/recordHistory';
import { lengthOf, within } from './periods';
import { noTime, trustedShare } from './Tally';

const DAYS = 90;
const VERDICTS_SHOWN = 100;

function timeIn(period: Period, intervals: Interval[]): TimeByKind {
  const time = noTime();
  for (const { since, until, countsAs } of intervals) {
    const span = { from: since, to: until ?? Infinity };
    time[countsAs] += lengthOf(within(span, period));
  }
  return time;
}

/** Joins the intervals that differ only in their cause or in how they count. */
function verdictsOf(intervals: Interval[]): VerdictHistory['items'] {
  const items: VerdictHistory['items'] = [];
  for (const [index, { verdict, since, until }] of intervals.entries()) {
    if (verdict && verdict === intervals[index - 1]?.verdict) {
      items.at(-1)!.to = toIso(until);
    } else if (verdict) {
      items.push({ verdict, from: toIso(since), to: toIso(until) });
    }
  }
  return items;
}

export async function readVerdictHistory(
  context: Context,
  dashboardId: number,
): Promise<VerdictHistory> {
  const { db, clock, settings } = context;
  const { timezone } = settings;
  const now = clock();
  const today = DateTime.fromMillis(now, { zone: timezone });
  const starts = range(1 - DAYS, 1).map(days =>
    today.plus({ days }).startOf('day'),
  );
  const from = starts[0].toMillis();

  await recordHistory(context);
  const intervals = await findIntervals(db, dashboardId, { from, to: now + 1 });
  return {
    timezone,
    trusted: trustedShare(timeIn({ from, to: now }, intervals)),
    days: starts.map((start, index) => {
      const to = starts[index + 1]?.toMillis() ?? now;
      const time = timeIn({ from: start.toMillis(), to }, intervals);
      return { date: start.toISODate()!, trusted: trustedShare(time), time };
    }),
    items: verdictsOf(intervals).slice(-VERDICTS_SHOWN).reverse(),
  };
}
