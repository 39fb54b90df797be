import type {
  CheckSeries,
  MonitorKind,
  SeriesPoint,
} from 'backstage-plugin-data-refresh-common/internal';
import { sortBy, uniq } from 'lodash';
import { DateTime } from 'luxon';
import { toIso } from '../../platform/time';
import { categoryKey, parseKey } from '../../query/measure/Measurement';
import type { Band } from './band/expectedBands';
import { judgeLoss } from './judgeRun';
import { judgeMeasure } from './judgeSample';
import type { Learned, Sample } from './Learned';
import { nameOf, usualRows } from './sentences';
import { hasFailed, learnedFor } from './series';

const MOST_POINTS = 60;
const MOST_SERIES = 12;

type Expected = Pick<SeriesPoint, 'expected' | 'narrow' | 'wide' | 'state'>;

/** The key that a sample has if the measure was taken. A category that has no rows has no key of its own. */
function presenceOf(key: string): string {
  const { kind, column } = parseKey(key);
  return kind === 'categories' ? categoryKey(column) : key;
}

/** What was expected of a sample, worked out again from those before it. */
function expectedOf(
  key: string,
  sample: Sample,
  earlier: Sample[],
  isDaily: boolean,
): Expected {
  const { kind } = parseKey(key);
  const learned = learnedFor(presenceOf(key), earlier);
  if (kind === 'categories') {
    const usual = learned.filter(each => !hasFailed(each, key));
    return usual.length > 0
      ? {
          expected: usualRows(key, sample, usual),
          narrow: null,
          wide: null,
          state: 'passed',
        }
      : { expected: null, narrow: null, wide: null, state: 'pending' };
  }
  const { state, expectation } =
    isDaily && sample.per === 'run' && kind === 'rows'
      ? judgeLoss(sample, learned)
      : judgeMeasure(key, sample, learned);
  const possible = (value: number): number =>
    kind === 'sums' ? value : Math.max(0, value);
  const shown = (band?: Band): SeriesPoint['wide'] =>
    band ? { min: possible(band.min), max: band.max } : null;
  return {
    expected: expectation ? possible(expectation.expected) : null,
    narrow: shown(expectation?.narrow),
    wide: shown(expectation?.wide),
    // A day that was history when it was first seen has failed nothing.
    state: state === 'failed' ? 'warned' : state,
  };
}

/** The latest values of each of a monitor's measures, with their bands. */
export function chartMonitor(
  { memory, samples }: Required<Learned>,
  kind: MonitorKind,
): CheckSeries['items'] {
  const { zone, daily } = memory;
  const failing = memory.failed[kind] ?? [];
  const candidates = (['day', 'run'] as const).flatMap(per => {
    const own = samples.filter(sample => sample.per === per);
    const latest = own.slice(-MOST_POINTS);
    return uniq([...failing, ...latest.flatMap(s => Object.keys(s.values))])
      .filter(key => {
        const measure = parseKey(key);
        return (
          measure.kind === kind &&
          (kind !== 'categories' || measure.value !== undefined)
        );
      })
      .map(key => ({
        key,
        per,
        own: own.filter(({ values }) => presenceOf(key) in values),
        fails: failing.includes(key) && latest.some(s => hasFailed(s, key)),
      }))
      .filter(
        each =>
          each.own.length > 0 &&
          (each.fails || per === (daily ? 'day' : 'run')),
      );
  });

  return sortBy(candidates, ({ fails }) => !fails)
    .slice(0, MOST_SERIES)
    .map(({ key, per, own }) => ({
      name: nameOf(key),
      unit: kind === 'nulls' ? 'share' : 'number',
      per,
      timezone: zone,
      points: own.slice(-MOST_POINTS).map(sample => {
        const earlier = own.slice(0, own.indexOf(sample));
        const at = DateTime.fromMillis(sample.at, { zone: 'utc' }).setZone(
          zone,
          { keepLocalTime: true },
        );
        return {
          at: toIso(at.toMillis()),
          value: sample.values[key] ?? 0,
          ...expectedOf(key, sample, earlier, !!daily),
          ...(sample.accepted?.[key] !== undefined && { state: 'normal' }),
          ...(hasFailed(sample, key) && { state: 'failed' }),
        };
      }),
    }));
}
