import { isEqual, mapValues, pickBy, range } from 'lodash';
import { DAY } from '../../platform/time';
import {
  nullsKey,
  parseKey,
  ROWS,
  type Measurement,
  type Values,
} from '../../query/measure/Measurement';
import { DAYS_KEPT } from '../../query/measure/measureSql';
import { kindOf } from '../../query/measure/planMeasures';
import {
  isAccepted,
  judgeCategories,
  judgeMeasure,
  measuresOf,
  outcomeOf,
  withOutcomes,
  type Outcome,
} from './judgeSample';
import type { Learned, Memory, Observation, Sample } from './Learned';
import { grainOf, hasFailed, judgeChange, learnedFor } from './series';

/** A day that is first seen this late is history, and is not judged. */
const JUDGED_DAYS = 7;
/** More than a week, so that a week-to-date window does not count. */
const DAYS_NEEDED = 8;
const FOUR_WEEKS = 28;

type Days = Measurement['days'];

/** Whether enough of the latest days have rows for the days to be a history. */
export function hasDailyRows(days: Days, today: number): boolean {
  const newest = days.at(-1)?.day ?? -Infinity;
  const latest = days.filter(({ day }) => day > newest - FOUR_WEEKS);
  return (
    newest > today - FOUR_WEEKS &&
    latest.length >= DAYS_NEEDED &&
    latest.length > (newest - latest[0].day) / 2
  );
}

/** The first day to read of a table whose older days are known. It reaches back to every day that has failed. */
export function firstDayNeeded({ samples }: Learned, today: number): number {
  const days = samples.filter(({ per }) => per === 'day');
  const last = days.findLast(({ partial }) => !partial);
  const needed = [last, days.find(({ failed }) => failed)].flatMap(sample =>
    sample ? sample.at / DAY : [],
  );
  return Math.max(
    today - DAYS_KEPT,
    last ? Math.min(today - JUDGED_DAYS, ...needed) : 0,
  );
}

/** The first day to learn from. Stray rows from long before the rest are left out. */
function firstDayOf(days: Days, stored: Sample[]): number {
  return stored.length > 0
    ? Math.max(days[0].day, stored[0].at / DAY)
    : days.findLast(
        ({ day }, index) => !(day - days[index - 1]?.day <= FOUR_WEEKS),
      )!.day;
}

/** What the newest day has shown of how days fill: at once, or only after they are over. */
function dailyAfter(
  before: Memory['daily'],
  days: Days,
  stored: Sample[],
  today: number,
): NonNullable<Memory['daily']> {
  const newestDay = days.at(-1)?.day ?? before!.newestDay;
  if (!before || newestDay <= before.newestDay || newestDay === today) {
    return { ...before, newestDay };
  }
  const then = stored.find(({ at }) => at === before.newestDay * DAY);
  const now = days.find(({ day }) => day === before.newestDay);
  const wasCutOff = !then?.partial || before.fillsLate;
  const fillsLate = wasCutOff && now?.values[ROWS]! > 2 * then?.values[ROWS]!;
  return { ...before, newestDay, fillsLate };
}

/**
 * Judges one measure of a day. A value that has been rewritten beyond
 * recognition is judged however old it is. Others are judged only if `isDue`.
 */
function judgeValue(
  key: string,
  sample: Sample,
  earlier: Sample[],
  was: number | undefined,
  isDue: boolean,
): Outcome[] {
  const value = sample.values[key];
  if (!isDue && (was ?? value) === value) {
    return [];
  }
  const learned = learnedFor(key, earlier);
  if (isAccepted(key, sample, sample.accepted?.[key], learned)) {
    return [{ key, state: 'passed', sentence: '' }];
  }
  const change =
    was === undefined || (parseKey(key).kind === 'nulls' && value < was)
      ? undefined
      : judgeChange(was, value, grainOf(key, sample, learned));
  const isRewritten = change?.state === 'failed';
  if (!isDue && !isRewritten) {
    return [];
  }
  const judged = judgeMeasure(key, sample, learned);
  const final = isRewritten && judged.state === 'pending' ? change : judged;
  return [
    {
      ...outcomeOf(key, sample, learned, final),
      was: isRewritten ? was : undefined,
    },
  ];
}

/** Brings the stored days in line with the data, and judges those that are new, have changed or have failed. */
export function judgeDays(
  stored: Sample[],
  before: Memory['daily'],
  { measurement, columns, recentOnly }: Observation,
  today: number,
): { days: Sample[]; outcomes: Outcome[]; daily: Memory['daily'] } {
  const { days, total } = measurement!;
  const daily = dailyAfter(before, days, stored, today);
  const storedAt = new Map(stored.map(sample => [sample.at / DAY, sample]));
  const measured = new Map(days.map(({ day, values }) => [day, values]));
  const lastStored = stored.length > 0 ? stored.at(-1)!.at / DAY : undefined;
  const first = recentOnly
    ? firstDayNeeded({ samples: stored }, today)
    : firstDayOf(days, stored);
  // Days that once had rows and are gone count as empty.
  const last = Math.min(today, Math.max(daily.newestDay, lastStored ?? 0));
  const lastWhole = last === today || daily.fillsLate ? last - 1 : last;

  const noRows: Values = mapValues(
    pickBy(total, (_, key) => {
      const { kind, value } = parseKey(key);
      return kind !== 'nulls' && value === undefined;
    }),
    () => 0,
  );
  // A time such as `shipped_at` is NULL in new rows, and is filled in later.
  const later = columns.flatMap(column =>
    kindOf(column) === 'date' ? nullsKey(column.name) : [],
  );

  const result = stored.filter(
    ({ at }) => at < first * DAY && at >= (today - DAYS_KEPT) * DAY,
  );
  const outcomes: Outcome[] = [];
  for (const day of range(first, last + 1, 1)) {
    const old = storedAt.get(day);
    const values = measured.get(day) ?? noRows;
    const isCutOff = !recentOnly && day === days[0].day && day < last;
    const partial = isCutOff || day > lastWhole || undefined;
    if (isCutOff && old && !old.partial && !old.failed) {
      result.push(old);
      continue;
    }
    const isSame =
      old !== undefined &&
      old.partial === partial &&
      isEqual(old.values, values);
    if (isSame && !old.failed && day < lastWhole) {
      result.push(old);
      continue;
    }

    const sample: Sample = {
      per: 'day',
      at: day * DAY,
      values,
      partial,
      accepted: old?.accepted,
    };
    const isNews =
      day > lastWhole - JUDGED_DAYS ||
      (day >= (lastStored ?? Infinity) && (!old || !!old.partial));
    const found = measuresOf(sample)
      .filter(key => !(later.includes(key) || (partial && /^nulls/.test(key))))
      .flatMap(key => {
        const failed = old?.failed?.[key];
        const learned = old?.partial ? undefined : old?.values[key];
        const was = old && hasFailed(old, key) ? failed : learned;
        const mayDiffer = partial || daily.rewritten?.includes(key);
        const isDue =
          failed === null ||
          day >= lastWhole ||
          (isNews && learned !== values[key] && !(mayDiffer && learned));
        return judgeValue(
          key,
          sample,
          result,
          mayDiffer ? undefined : (was ?? undefined),
          isDue || (!!partial && failed !== undefined),
        );
      });
    if (!partial && (isNews || old?.failed)) {
      found.push(...judgeCategories(sample, result));
    }
    const judged = withOutcomes(sample, found);
    result.push(isSame && isEqual(old.failed, judged.failed) ? old : judged);
    // Only the newest days give warnings. A failure is reported for a day of any age.
    outcomes.unshift(
      ...found.filter(({ state }) => state === 'failed' || day >= lastWhole),
    );
  }
  return { days: result, outcomes, daily };
}
