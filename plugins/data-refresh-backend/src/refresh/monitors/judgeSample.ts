import { mapValues, pickBy, uniq } from 'lodash';
import { DAY, dayOf, HOUR } from '../../platform/time';
import {
  categoryKey,
  parseKey,
  ROWS,
  type Values,
} from '../../query/measure/Measurement';
import { VALUES_NEEDED } from './band/expectedBands';
import type { Deviation, Sample } from './Learned';
import { describeValue, describeVanished } from './sentences';
import {
  grainOf,
  hasFailed,
  judgeChange,
  judgePoint,
  learnedFor,
  pointsOf,
  type JudgedPoint,
} from './series';

/** A value is "always there" if it is in this many of the latest samples. */
const ALWAYS = 28;
const REAL_SHARE = 0.05;
/** With fewer rows to expect, a value can be absent by chance. */
const SURE_ROWS = 10;
/** A value has vanished once its share is below this fraction of the lowest share that it had. */
const TRACE = 0.05;

/** A count from midnight may still be near zero for this long. */
export const FIRST_HOURS = 3 * HOUR;
/** While such a count is being learned, it takes this many times the expected value to fail. */
const BEYOND_DOUBT = 20;

/** What became of one measure of one sample. */
export interface Outcome extends Omit<Deviation, 'state'> {
  state: JudgedPoint['state'];
  /** The value that a failed one has replaced. */
  was?: number;
}

/** Whether a measure did nothing but climb yesterday, as one does that counts from midnight. */
export function climbedYesterday(
  key: string,
  at: number,
  runs: Sample[],
): boolean {
  const yesterday = runs
    .filter(run => run.per === 'run' && dayOf(run.at) === dayOf(at) - 1)
    .map(({ values }) => values[key]);
  return (
    yesterday.length >= 3 &&
    yesterday.every((value, index) => value >= (yesterday[index - 1] ?? 0)) &&
    yesterday.at(-1)! > 1.2 * yesterday[0]
  );
}

/**
 * Whether the bands cannot yet follow a count from midnight. They learn the
 * hours in a few days, a month's end once they have seen one, and the minutes
 * never, which matters early in a day.
 */
function isUnforeseen(at: number, since: number): boolean {
  const isMonthEnd = new Date(at + DAY).getUTCDate() === 1;
  return at % DAY <= FIRST_HOURS || at - since <= (isMonthEnd ? 32 : 4) * DAY;
}

/** Judges a count, a sum or a share against the samples that it has learned from. */
export function judgeMeasure(
  key: string,
  sample: Sample,
  learned: Sample[],
): JudgedPoint {
  const value = sample.values[key];
  const points = pointsOf(key, learned);
  const grain = grainOf(key, sample, learned);
  const judged = judgePoint(points, sample.at, value, grain);
  const { state, expectation } = judged;
  if (!expectation || state === 'passed') {
    return judged;
  }

  const { expected } = expectation;
  const isShort = Math.abs(value) < Math.abs(expected);
  const isClimbing =
    isUnforeseen(sample.at, learned[0].at) &&
    climbedYesterday(key, sample.at, learned);
  const mayBeShort =
    sample.partial || parseKey(key).kind === 'nulls' || isClimbing;
  if (isShort && mayBeShort) {
    return { state: 'passed', expectation };
  }
  const isFirstWeekend =
    sample.per === 'day' &&
    learned.length < 8 &&
    new Date(sample.at).getUTCDay() % 6 === 0;
  const isFirstAmount =
    parseKey(key).kind === 'sums' && points.every(each => each.value === 0);
  const isInDoubt = isClimbing && value < BEYOND_DOUBT * expected;
  return (isShort && isFirstWeekend) || isFirstAmount || isInDoubt
    ? { state: 'warned', expectation }
    : judged;
}

export function outcomeOf(
  key: string,
  sample: Sample,
  learned: Sample[],
  { state, expectation }: JudgedPoint,
): Outcome {
  const deviates = state === 'failed' || state === 'warned';
  return {
    key,
    state,
    sentence: deviates
      ? describeValue(key, sample, expectation!.expected, learned)
      : '',
  };
}

export function isAccepted(
  key: string,
  sample: Sample,
  accepted: number | undefined,
  learned: Sample[],
): boolean {
  return (
    accepted !== undefined &&
    judgeChange(accepted, sample.values[key], grainOf(key, sample, learned))
      .state !== 'failed'
  );
}

function valuesOf(column: string, values: Values): Values {
  const prefix = `${categoryKey(column).slice(0, -1)},`;
  return pickBy(values, (_, key) => key.startsWith(prefix));
}

/** Whether a value has had the same few rows each time, as in a table of totals, and nothing has taken its place. */
function isFixed(key: string, sample: Sample, recent: Sample[]): boolean {
  const { column } = parseKey(key);
  const last = recent.at(-1)!.values;
  const isSteady = (each: string): boolean =>
    uniq(recent.map(({ values }) => values[each])).length === 1;
  const isGrid = ({ values }: Sample): boolean =>
    uniq(Object.values(valuesOf(column, values))).length === 1;
  return (
    recent.length >= VALUES_NEEDED &&
    isSteady(key) &&
    (isSteady(categoryKey(column)) || recent.every(isGrid)) &&
    Object.keys(valuesOf(column, sample.values)).every(each => each in last)
  );
}

/** Looks for the values of a column that were always there, and are gone. */
function judgeColumn(
  column: string,
  sample: Sample,
  earlier: Sample[],
  needed: number,
): Outcome[] {
  const whole = categoryKey(column);
  const history = learnedFor(whole, earlier).filter(
    ({ values }) => values[whole] > 0,
  );
  const rows = sample.values[whole];
  if (history.length < needed || rows === 0) {
    return [{ key: whole, state: 'pending', sentence: '' }];
  }

  const last = history.at(-1)!;
  const candidates = Object.keys(
    valuesOf(column, { ...last.values, ...mapValues(last.failed, () => 0) }),
  );
  const vanished = candidates.flatMap((key): Outcome[] => {
    const recent = history.filter(each => !hasFailed(each, key)).slice(-ALWAYS);
    const share = Math.min(
      ...recent.map(({ values }) => (values[key] ?? 0) / values[whole]),
    );
    const isGone =
      recent.length > 0 &&
      share >= REAL_SHARE &&
      (sample.values[key] ?? 0) < TRACE * share * rows &&
      ![...history, sample].some(({ accepted }) => key in (accepted ?? {}));
    if (!isGone) {
      return [];
    }
    const isSure =
      share * rows >= SURE_ROWS ||
      hasFailed(last, key) ||
      isFixed(key, sample, recent);
    const sentence = describeVanished(key, sample, recent);
    return [{ key, state: isSure ? 'failed' : 'warned', sentence }];
  });
  return [{ key: whole, state: 'passed', sentence: '' }, ...vanished];
}

export function judgeCategories(
  sample: Sample,
  earlier: Sample[],
  needed: number = VALUES_NEEDED,
): Outcome[] {
  return Object.keys(sample.values)
    .map(parseKey)
    .filter(({ kind, value }) => kind === 'categories' && value === undefined)
    .flatMap(({ column }) => judgeColumn(column, sample, earlier, needed));
}

/** The counts, sums and shares of a sample. */
export function measuresOf({ values }: Sample): string[] {
  return Object.keys(values).filter(
    key => key === ROWS || /^(sums|nulls):/.test(key),
  );
}

/** A sample with its failures noted, so that they are not learned. */
export function withOutcomes(sample: Sample, outcomes: Outcome[]): Sample {
  const failed = outcomes.filter(({ state }) => state === 'failed');
  return {
    ...sample,
    failed:
      failed.length > 0
        ? Object.fromEntries(failed.map(({ key, was }) => [key, was ?? null]))
        : undefined,
  };
}
