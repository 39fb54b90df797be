import { range, uniq } from 'lodash';
import { parseKey, ROWS } from '../../query/measure/Measurement';
import {
  COUNT_GRAIN,
  expectedBands,
  isOutside,
  VALUES_NEEDED,
  type Expectation,
  type Point,
} from './band/expectedBands';
import type { Sample } from './Learned';

/** How many of the latest samples show what kind of amounts a series has. */
const RECENT = 28;
/** A smaller change in a share of NULLs means nothing. */
const SHARE_GRAIN = 0.1;

export interface JudgedPoint {
  state: 'passed' | 'warned' | 'failed' | 'pending';
  expectation?: Expectation;
}

/** One value against the bands that its earlier points give. */
export function judgePoint(
  history: readonly Point[],
  at: number,
  value: number,
  grain: number,
): JudgedPoint {
  const expectation = expectedBands(history, at, grain);
  if (!expectation) {
    return { state: 'pending' };
  }
  if (isOutside(expectation.wide, value)) {
    return { state: 'failed', expectation };
  }
  const state = isOutside(expectation.narrow, value) ? 'warned' : 'passed';
  return { state, expectation };
}

/** One value against another that it should be close to. */
export function judgeChange(
  from: number,
  value: number,
  grain: number,
): JudgedPoint {
  const steady = range(VALUES_NEEDED).map(at => ({ at, value: from }));
  return judgePoint(steady, VALUES_NEEDED, value, grain);
}

export function hasFailed({ failed }: Sample, key: string): boolean {
  return failed?.[key] !== undefined;
}

/** The samples that a measure learns from. Whether a run may be empty is for another monitor to say. */
export function learnedFor(key: string, samples: Sample[]): Sample[] {
  return samples.filter(
    sample =>
      key in sample.values &&
      !sample.partial &&
      !hasFailed(sample, key) &&
      (sample.per === 'day' || sample.values[ROWS] !== 0),
  );
}

export function pointsOf(key: string, learned: Sample[]): Point[] {
  return learned.map(({ at, values, accepted }) => ({
    at,
    value: accepted?.[key] ?? values[key],
    accepted: accepted?.[key] !== undefined,
  }));
}

/** The smallest amount of a measure that is more than chance. */
export function grainOf(
  key: string,
  sample: Sample,
  learned: Sample[],
): number {
  const { kind } = parseKey(key);
  if (kind === 'nulls') {
    return Math.max(SHARE_GRAIN, COUNT_GRAIN / (sample.values[ROWS] || 1));
  }
  const recent = learned.slice(-RECENT).map(({ values }) => values);
  const hasFixedRows = uniq(recent.map(values => values[ROWS])).length === 1;
  if (kind === 'rows') {
    return hasFixedRows && sample.per === 'day' ? 0 : COUNT_GRAIN;
  }
  const sizes = recent.map(values => Math.abs(values[key]));
  const perRow = sizes.map((size, at) => size / (recent[at][ROWS] || Infinity));
  return Math.max(
    sizes.every(Number.isInteger) ? COUNT_GRAIN : 0,
    // A few rows more or less can move a sum this far.
    hasFixedRows ? 0 : COUNT_GRAIN * Math.max(0, ...perRow),
    // A sum that is often zero, such as of refunds, comes in lumps.
    sizes.filter(size => size === 0).length > sizes.length / 2
      ? Math.max(...sizes)
      : 0,
  );
}
