/* eslint-disable @backstage/no-relative-monorepo-imports */
import { mean, range } from 'lodash';
import { DAY } from '../../../../../plugins/data-refresh-backend/src/platform/time';
import { usualVolume } from '../../../../../plugins/data-refresh-backend/src/refresh/checks/kinds/usualVolume';
import {
  COUNT_GRAIN,
  expectedBands,
  type Band,
} from '../../../../../plugins/data-refresh-backend/src/refresh/monitors/band/expectedBands';
import {
  median,
  quantile,
} from '../../../../../plugins/data-refresh-backend/src/refresh/monitors/band/statistics';

export interface DailyCount {
  /** Days since 1970. */
  day: number;
  count: number;
}

/** Gives the counts that pass on a day, by the name of each of its bands. */
type Rule = (before: DailyCount[], day: number) => Record<string, Band>;

const ANYTHING = { min: -Infinity, max: Infinity };

const monitors: Rule = (before, day) => {
  const { narrow, wide } = expectedBands(
    before.slice(-400).map(each => ({ at: each.day * DAY, value: each.count })),
    day * DAY,
    COUNT_GRAIN,
  )!;
  return { 'Monitors, narrow': narrow, 'Monitors, wide': wide };
};

const volume: Rule = (before, day) => {
  const counts = before.slice(-7 * 18).filter(each => each.count > 0);
  const usual = usualVolume(
    new Map(counts.map(each => [each.day, each.count])),
    day,
    4,
  )?.usual;
  return {
    'The volume check': usual
      ? { min: 0.6 * usual, max: 1.6 * usual }
      : ANYTHING,
  };
};

function threeDeviations(days: DailyCount[]): Band {
  const counts = days.slice(-14).map(each => each.count);
  const middle = mean(counts);
  const squares = counts.map(count => (count - middle) ** 2);
  const deviation = Math.sqrt((mean(squares) * 14) / 13);
  return { min: middle - 3 * deviation, max: middle + 3 * deviation };
}

const deviations: Rule = (before, day) => ({
  'Three deviations, 14 days': threeDeviations(before),
  'Three deviations, 14 like weekdays': threeDeviations(
    before.filter(each => (day - each.day) % 7 === 0),
  ),
});

/** Logarithms, with a median weekday effect, a level from the last three and seven days, and no calendar. */
const weekdayMedians: Rule = before => {
  const logs = before.slice(-91).map(each => Math.log1p(each.count));
  const weeks = range(1, 9).map(ago => logs.slice(-7 * ago).slice(0, 7));
  const effects = range(7).map(at =>
    median(weeks.map(week => week[at] - median(week))),
  );
  const levels = logs.map((log, at) => log - effects[at % 7]);
  const levelAt = (at: number): number =>
    mean([3, 7].map(days => median(levels.slice(at - days, at))));
  const errors = range(7, 91).map(at => Math.abs(levels[at] - levelAt(at)));
  // Of normal errors, 80% lie within 1.28 deviations.
  const spread = quantile(errors, 0.8) / 1.28;
  const centre = levelAt(91) + effects[0];
  const band = (spreads: number, least: number): Band => {
    const width = Math.max(spreads * spread, least);
    return { min: Math.expm1(centre - width), max: Math.expm1(centre + width) };
  };
  return {
    'Weekday medians, narrow': band(4, 0.3),
    'Weekday medians, wide': band(6, 1.1),
  };
};

export const RULES = [monitors, volume, deviations, weekdayMedians];
