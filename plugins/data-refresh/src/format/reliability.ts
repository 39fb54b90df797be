import {
  TIME_KINDS,
  type TimeByKind,
  type TimeKind,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Translate } from '../translation';
import { MINUTE } from './time';

/** The report goes back this many months. */
const MONTHS_KEPT = 13;
const BRIEF = 15 * MINUTE;

export const UNCOUNTED = TIME_KINDS.filter(
  kind => kind !== 'upToDate' && kind !== 'trouble',
);

export const DAY_KINDS = [
  'good',
  'brief',
  'bad',
  'uncounted',
  'unknown',
] as const;

/** A day with any trouble is never shown as good. */
export function kindOfDay(time: TimeByKind): (typeof DAY_KINDS)[number] {
  if (time.trouble > 0) {
    return time.trouble < BRIEF ? 'brief' : 'bad';
  }
  if (time.upToDate > 0) {
    return 'good';
  }
  return UNCOUNTED.some(kind => kind !== 'unknown' && time[kind] > 0)
    ? 'uncounted'
    : 'unknown';
}

/** Rounded down, so that no trouble reads as 100%. */
export function formatShare(share: number, t: Translate): string {
  return share.toLocaleString(t('locale'), {
    style: 'percent',
    maximumFractionDigits: 2,
    roundingMode: 'floor',
  } as Intl.NumberFormatOptions);
}

/** Such as `Paused: 3h`, for each of the kinds on which time was spent. */
export function describeTime(
  time: TimeByKind,
  kinds: TimeKind[],
  format: (millis: number) => string,
  t: Translate,
): string[] {
  return kinds
    .filter(kind => time[kind] > 0)
    .map(kind =>
      t('reliability.spent', {
        kind: t(`reliability.time.${kind}`),
        amount: format(time[kind]),
      }),
    );
}

/** `2027-01` as `January 2027`. */
export function formatMonth(month: string, t: Translate): string {
  return new Date(month).toLocaleDateString(t('locale'), {
    month: 'long',
    year: 'numeric',
    timeZone: 'UTC',
  });
}

/** `2027-01-04` as `Jan 4, 2027`. */
export function formatDay(date: string, t: Translate): string {
  return new Date(date).toLocaleDateString(t('locale'), {
    dateStyle: 'medium',
    timeZone: 'UTC',
  });
}

/** The months before the present one that have a report, the latest first. */
export function earlierMonths(now: number, timeZone: string): string[] {
  const [year, month] = (['year', 'month'] as const).map(part =>
    Number(new Date(now).toLocaleString('en', { [part]: 'numeric', timeZone })),
  );
  return Array.from({ length: MONTHS_KEPT }, (_, back) =>
    new Date(Date.UTC(year, month - 2 - back)).toISOString().slice(0, 7),
  );
}
