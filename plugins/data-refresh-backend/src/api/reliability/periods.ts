import { InputError } from '@backstage/errors';
import type { ReliabilityQuery } from 'backstage-plugin-data-refresh-common/internal';
import { DateTime } from 'luxon';
import type { Period } from '../../platform/time';

/** The calendar month that holds a time. */
export function monthAround(time: number, zone: string): Period {
  const start = DateTime.fromMillis(time, { zone }).startOf('month');
  return { from: start.toMillis(), to: start.plus({ months: 1 }).toMillis() };
}

/** The period that a query asks for. It may reach into the future. */
export function periodOf(
  query: Pick<ReliabilityQuery, 'from' | 'to' | 'month'>,
  now: number,
  zone: string,
): Period {
  const read = (text: string): number =>
    DateTime.fromISO(text, { zone }).toMillis();
  if (query.month && (query.from || query.to)) {
    throw new InputError('month: Give either a month, or from and to.');
  }
  if (!query.from && !query.to) {
    return monthAround(query.month ? read(query.month) : now, zone);
  }
  const to = query.to ? read(query.to) : now;
  const from = query.from ? read(query.from) : monthAround(to - 1, zone).from;
  if (from > to) {
    throw new InputError(`from: It is later than ${query.to ? 'to' : 'now'}.`);
  }
  return { from, to };
}

/** As many calendar months if the period is whole months, and otherwise as long. */
export function periodBefore({ from, to }: Period, zone: string): Period {
  const [start, end] = [from, to].map(at => DateTime.fromMillis(at, { zone }));
  const isMonths = [from, to].every(at => monthAround(at, zone).from === at);
  const length = isMonths ? end.diff(start, 'months') : to - from;
  return { from: start.minus(length).toMillis(), to: from };
}

/** The part of a period that lies within another. It is empty if none does. */
export function within(period: Period, bounds: Period): Period {
  const limit = (time: number): number =>
    Math.min(Math.max(time, bounds.from), bounds.to);
  return { from: limit(period.from), to: limit(period.to) };
}

export function lengthOf({ from, to }: Period): number {
  return to - from;
}
