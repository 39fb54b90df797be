import { DAY, HOUR } from '../../platform/time';
import { parseKey, ROWS, type Values } from '../../query/measure/Measurement';
import { DAYS_KEPT } from '../../query/measure/measureSql';
import { COUNT_GRAIN } from './band/expectedBands';
import {
  isAccepted,
  judgeCategories,
  judgeMeasure,
  measuresOf,
  outcomeOf,
  withOutcomes,
  type Outcome,
} from './judgeSample';
import type { Sample } from './Learned';
import { hasFailed, judgeChange, learnedFor, type JudgedPoint } from './series';

const LATEST_KEPT = 8;
const HOURS_KEPT_FOR = 15 * DAY;

/** Keeps the latest runs, then one an hour, then one a day. */
function thinned(runs: Sample[]): Sample[] {
  const now = runs.at(-1)!.at;
  const latest = new Set([
    ...runs.slice(-LATEST_KEPT),
    ...runs.filter(run => !run.failed).slice(-LATEST_KEPT),
  ]);
  return runs.filter((run, index) => {
    const age = now - run.at;
    const step = age > HOURS_KEPT_FOR ? DAY : HOUR;
    const isLastOfStep =
      Math.floor(run.at / step) !== Math.floor(runs[index + 1]?.at / step);
    return (
      latest.has(run) ||
      (age <= DAYS_KEPT * DAY && (isLastOfStep || run.accepted))
    );
  });
}

/** Where days are judged one by one, the total has only to show whether many have gone at once. */
export function judgeLoss(sample: Sample, learned: Sample[]): JudgedPoint {
  const before = learned.at(-1)?.values[ROWS];
  if (before === undefined) {
    return { state: 'pending' };
  }
  const rows = sample.values[ROWS];
  const judged = judgeChange(before, rows, COUNT_GRAIN);
  const isFine =
    rows >= before ||
    learned.some(({ accepted }) =>
      isAccepted(ROWS, sample, accepted?.[ROWS], learned),
    );
  return isFine ? { ...judged, state: 'passed' } : judged;
}

/** Whether the data has started afresh on the first of a month, since the last run. */
function isNewMonth(oldestDay: number, runs: Sample[]): boolean {
  return (
    new Date(oldestDay * DAY).getUTCDate() === 1 &&
    runs.findLast(run => !hasFailed(run, ROWS) && run.values[ROWS] > 0)?.at! <
      (oldestDay + 2) * DAY
  );
}

/** Judges a run's totals against those of earlier runs. `oldestDay` is given if its days are judged too. */
export function judgeRun(
  stored: Sample[],
  values: Values,
  time: number,
  oldestDay?: number,
): { runs: Sample[]; outcomes: Outcome[] } {
  // Clocks go back an hour in autumn. Runs that are further ahead had a wrong clock.
  const earlier = stored.filter(run => run.at < time + 2 * HOUR);
  const last = earlier.at(-1);
  const at = Math.max(time, (last?.at ?? 0) + 1);
  const sample: Sample = { per: 'run', at, values };
  const isDaily = oldestDay !== undefined;

  const judge = (key: string): Outcome[] => {
    const { kind } = parseKey(key);
    if (isDaily && kind === 'sums') {
      return [];
    }
    const learned = learnedFor(key, earlier);
    const judged =
      isDaily && kind === 'rows'
        ? judgeLoss(sample, learned)
        : judgeMeasure(key, sample, learned);
    return [outcomeOf(key, sample, learned, judged)];
  };
  const outcomes =
    values[ROWS] === 0 || (isDaily && isNewMonth(oldestDay, earlier))
      ? []
      : [
          ...measuresOf(sample).flatMap(judge),
          ...judgeCategories(sample, earlier, isDaily ? 1 : undefined),
        ];
  return {
    runs: thinned([...earlier, withOutcomes(sample, outcomes)]),
    outcomes,
  };
}
