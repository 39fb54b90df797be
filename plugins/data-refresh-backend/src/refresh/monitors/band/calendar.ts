import { range } from 'lodash';
import { DAY } from '../../../platform/time';

// A day is a number of days since 1970, on the local calendar.

function dayOf(year: number, month: number, date: number): number {
  return Date.UTC(year, month, date) / DAY;
}

function isWeekday(day: number): boolean {
  return new Date(day * DAY).getUTCDay() % 6 !== 0;
}

function daysOf(year: number, month: number): number[] {
  return range(dayOf(year, month, 1), dayOf(year, month + 1, 1));
}

/** The ways to count to a day in its month: from either end, with or without weekends. */
const ORDERS: ((days: number[]) => number[])[] = [
  days => days,
  days => days.toReversed(),
  days => days.filter(isWeekday),
  days => days.filter(isWeekday).reverse(),
];

/**
 * Earlier days that may share a day's peculiarity, in groups: a year ago by
 * date and by weekday, and the same place in each of the last three months.
 */
export function likeDays(day: number): number[][] {
  const date = new Date(day * DAY);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  const months = range(4).map(ago => daysOf(year, month - ago));
  const monthly = ORDERS.map(order => {
    const [present, ...earlier] = months.map(order);
    return earlier.flatMap(days => days[present.indexOf(day)] ?? []);
  });
  return [[dayOf(year - 1, month, date.getUTCDate())], [day - 364], ...monthly];
}
