import fc from 'fast-check';
import { range } from 'lodash';
import { DAY, HOUR } from '../../../platform/time';
import { COUNT_GRAIN, expectedBands, isOutside } from './expectedBands';

const MONDAY = Date.parse('2027-01-04');

function series(length, valueOn, step = DAY) {
  return range(length).map(index => {
    const at = MONDAY + index * step;
    const wobble = 1 + 0.04 * Math.sin(index * 2.4);
    return { at, value: Math.round(valueOn(new Date(at), index) * wobble) };
  });
}

function judge(history, { at, value }, grain = COUNT_GRAIN) {
  const bands = expectedBands(history, at, grain);
  if (!bands) {
    return 'pending';
  }
  if (isOutside(bands.wide, value)) {
    return 'failed';
  }
  return isOutside(bands.narrow, value) ? 'warning' : 'passed';
}

/** The states of the points from `from` on, each judged by those before it. */
const statesOf = (points, from) =>
  new Set(
    range(from, points.length).map(index =>
      judge(points.slice(0, index), points[index]),
    ),
  );

const next = (history, value) => ({ at: history.at(-1).at + DAY, value });
const isWeekend = date => date.getUTCDay() % 6 === 0;
const officeDays = date => (isWeekend(date) ? 0 : 500);

describe('expectedBands', () => {
  it('judges from the fifth value on', () => {
    const runs = series(4, () => 113, 1000);
    const fifth = { at: MONDAY + 5000, value: 12 };
    expect(judge(runs.slice(1), fifth)).toBe('pending');
    expect(judge(runs, fifth)).toBe('failed');
  });

  it.each([
    [0, 'failed'],
    [50, 'failed'],
    [250, 'warning'],
    [480, 'passed'],
    [1000, 'warning'],
    [5000, 'failed'],
  ])(
    'takes %d for a usual 500 as %s, beside empty weekends',
    (value, state) => {
      const history = series(56, officeDays);
      expect(judge(history, next(history, value))).toBe(state);
    },
  );

  it('is surprised only by the first weekend', () => {
    expect(statesOf(series(60, officeDays), 7)).not.toContain('failed');
  });

  it('is surprised only by the first midnight of a count that resets', () => {
    const points = series(24 * 10, date => 100 * date.getUTCHours(), HOUR);
    expect(statesOf(points, 25)).not.toContain('failed');
    const noon = 24 * 9 + 12;
    expect(judge(points.slice(0, noon), { ...points[noon], value: 0 })).toBe(
      'failed',
    );
  });

  it.each([
    ['last day', date => new Date(+date + DAY).getUTCDate() === 1],
    ['25th', date => date.getUTCDate() === 25],
  ])(
    'expects a peak on the %s of each month, once it has seen one',
    (_, isPeak) => {
      const points = series(150, date => (isPeak(date) ? 9000 : 300));
      expect(statesOf(points, 30)).not.toContain('failed');
      const history = points.slice(0, 130);
      expect(judge(history, next(history, 9000))).toBe('failed');
    },
  );

  it('expects a holiday that it saw a year ago', () => {
    const isClosed = date => date.toISOString().slice(5, 10) === '05-01';
    const points = series(490, date => (isClosed(date) ? 0 : 800));
    expect(statesOf(points, 475)).not.toContain('failed');
  });

  it('takes a new level from one accepted value, or goes back to the old one', () => {
    const before = series(60, () => 100);
    const accepted = { ...next(before, 10_000), accepted: true };
    for (const level of [10_000, 100]) {
      const after = series(120, () => level).slice(61);
      expect(statesOf([...before, accepted, ...after], 61)).not.toContain(
        'failed',
      );
    }
  });

  it('lets a sum cross zero, and still notices a hundredfold', () => {
    const points = series(60, (_, index) => 1000 * Math.cos(index) + 300);
    expect(statesOf(points, 14)).not.toContain('failed');
    expect(judge(points, next(points, 100_000))).toBe('failed');
  });

  const histories = fc
    .array(
      fc.record({
        gap: fc.constantFrom(1000, HOUR, DAY, 9 * DAY),
        value: fc.oneof(fc.nat(20), fc.integer()),
        accepted: fc.boolean(),
      }),
      { minLength: 4, maxLength: 80, size: 'max' },
    )
    .map(steps => {
      let at = MONDAY;
      return steps.map(({ gap, ...point }) => ({ ...point, at: (at += gap) }));
    });

  it('nests its bands, and never fails an accepted value', () => {
    fc.assert(
      fc.property(histories, history => {
        const { expected, narrow, wide } = expectedBands(
          history,
          history.at(-1).at + DAY,
        );
        const order = [wide.min, narrow.min, expected, narrow.max, wide.max];
        expect(order.every(Number.isFinite)).toBe(true);
        expect(order).toEqual(order.toSorted((a, b) => a - b));
        expect(
          history.filter(each => each.accepted && isOutside(wide, each.value)),
        ).toEqual([]);
      }),
      { seed: 1 },
    );
  });

  it('does not depend on the unit', () => {
    fc.assert(
      fc.property(histories, fc.integer(), (history, value) => {
        fc.pre(history.slice(-56).every(each => each.value !== 0));
        const scaled = history.map(p => ({ ...p, value: p.value * 1024 }));
        expect(judge(scaled, next(history, value * 1024), 0)).toBe(
          judge(history, next(history, value), 0),
        );
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});
