import { maxBy, uniq } from 'lodash';
import { dateOfDay, DAY, HOUR } from '../../platform/time';
import { categoryKey, parseKey, ROWS } from '../../query/measure/Measurement';
import { median } from './band/statistics';
import type { Sample } from './Learned';

const exact = new Intl.NumberFormat('en-US', { maximumFractionDigits: 2 });
const rounded = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });

export function formatAmount(amount: number): string {
  return (Math.abs(amount) < 1 ? rounded : exact).format(amount + 0);
}

export function formatRows(count: number): string {
  return `${formatAmount(count)} ${count === 1 ? 'row' : 'rows'}`;
}

export function nameOf(key: string): string {
  const { kind, column, value } = parseKey(key);
  return {
    rows: 'Rows',
    sums: `Sum of ${column}`,
    nulls: `Share of NULLs in ${column}`,
    categories: `Rows where ${column} is ${value}`,
  }[kind];
}

function periodOf({ per, at }: Sample): string {
  return per === 'day' ? ` on ${dateOfDay(at / DAY)}` : '';
}

/** How many rows a category has lately had: on the same weekday or at the same hour, if there are enough of those. */
export function usualRows(
  key: string,
  { per, at }: Sample,
  learned: Sample[],
): number {
  const cycle = per === 'day' ? 7 * DAY : DAY;
  const hourOf = (time: number): number => Math.floor((time % cycle) / HOUR);
  const alike = learned.filter(each => hourOf(each.at) === hourOf(at));
  const latest = (alike.length >= 3 ? alike : learned).slice(-5);
  return Math.round(median(latest.map(({ values }) => values[key] ?? 0)));
}

/** Such as `web: 0 rows, usually 120`. */
function describePart(key: string, sample: Sample, learned: Sample[]): string {
  const usual = formatAmount(usualRows(key, sample, learned));
  return `${parseKey(key).value}: ${formatRows(sample.values[key] ?? 0)}, usually ${usual}`;
}

export function describeVanished(
  key: string,
  sample: Sample,
  learned: Sample[],
): string {
  return `${describePart(key, sample, learned)} (${parseKey(key).column}${periodOf(sample)}).`;
}

/** The category whose rows are furthest from their usual number, as a sentence. */
function movedMost(sample: Sample, learned: Sample[]): string[] {
  const last = learned.at(-1)?.values ?? {};
  const keys = uniq([sample.values, last].flatMap(Object.keys)).filter(key => {
    const { column, value } = parseKey(key);
    const whole = categoryKey(column);
    return value !== undefined && whole in last && whole in sample.values;
  });
  const distance = (key: string): number =>
    Math.abs((sample.values[key] ?? 0) - usualRows(key, sample, learned));
  const key = maxBy(keys, distance);
  const isLarge = key && distance(key) > usualRows(key, sample, learned) / 4;
  return isLarge ? [`${describePart(key, sample, learned)}.`] : [];
}

/** A value, what was expected of it, and the part that moved most. */
export function describeValue(
  key: string,
  sample: Sample,
  expected: number,
  learned: Sample[],
): string {
  const value = sample.values[key];
  const isShare = parseKey(key).kind === 'nulls';
  const percent = (share: number): string =>
    `${Number((Math.max(0, share) * 100).toFixed(1))}%`;
  const usual =
    key === ROWS || Math.abs(expected) >= 100
      ? formatAmount(Math.round(expected))
      : rounded.format(expected);
  const amounts = isShare
    ? `${percent(value)}, usually ${percent(expected)}`
    : `${formatAmount(value)}, usually ${usual}`;
  return [
    `${nameOf(key)}${periodOf(sample)}: ${amounts}.`,
    ...(isShare ? [] : movedMost(sample, learned)),
  ].join(' ');
}
