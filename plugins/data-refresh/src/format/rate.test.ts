import fc from 'fast-check';
import { NOW, anActiveRun, at } from '../__testUtils__/fixtures';
import { rateOf } from './rate';

/** A run that began to read at second 0, with a count for each `[second, rows]`. */
const reading = (changes: number[][], overrides = {}) =>
  anActiveRun({
    status: 'running',
    stage: 'reading',
    stages: [{ stage: 'reading', startedAt: at(0) }],
    rows: changes.at(-1)?.[1] ?? null,
    samples: changes.map(([second, rows]) => ({ at: at(second * 1000), rows })),
    ...overrides,
  });
const rateAt = (run, second) => rateOf(run, NOW + second * 1000);

describe('rateOf', () => {
  // prettier-ignore
  it.each([
    ['no rows yet', [], 10, {}],
    ['one change', [[5, 100]], 10, { average: 10 }],
    ['two changes', [[5, 100], [10, 600]], 10, { current: 100, average: 60 }],
    ['a change that left the window', [[1, 900], [70, 1000], [80, 1200]], 80, { current: 20, average: 15 }],
    ['one change in the window', [[1, 100], [80, 800]], 80, { average: 10 }],
    ['two changes at one instant', [[5, 100], [5, 200]], 10, { average: 20 }],
    ['an earlier attempt', [[-20, 50], [5, 100]], 10, { average: 10 }],
    ['89 s of silence', [[1, 0], [11, 1000]], 100, { current: 100, average: 10 }],
    ['90 s of silence', [[5, 100], [10, 1000]], 100, { current: 0, average: 10, stalledFor: 90_000 }],
    ['a first row that never comes', [], 120, { current: 0, stalledFor: 120_000 }],
  ])('with %s', (_, changes, second, expected) => {
    expect(rateAt(reading(changes), second)).toEqual(expected);
  });

  it('sees no stall in a run that has finished reading', () => {
    const checking = reading([[5, 2000]], { stage: 'checking' });
    expect(rateAt(checking, 200).stalledFor).toBeUndefined();
  });

  it('holds a steady rate however sparse the updates, until it is a stall', () => {
    const gaps = fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 2 });
    const speeds = fc.integer({ min: 1, max: 100_000 });
    fc.assert(
      fc.property(gaps, speeds, fc.nat(200), (waits, speed, silence) => {
        let second = 0;
        const changes = waits.map(wait => [(second += wait), second * speed]);
        const rate = rateAt(reading(changes), second + silence);
        expect(rate.current).toBe(silence < 90 ? speed : 0);
        expect(rate.stalledFor).toBe(silence < 90 ? undefined : silence * 1000);
      }),
      { seed: 5 },
    );
  });

  it('is never negative or infinite, whatever the samples', () => {
    const samples = fc.array(fc.tuple(fc.nat(300), fc.nat(1000)));
    fc.assert(
      fc.property(samples, fc.nat(400), (changes, second) => {
        changes.sort(([a], [b]) => a - b);
        const { current = 0, average = 0 } = rateAt(reading(changes), second);
        expect(Math.min(current, average)).toBeGreaterThanOrEqual(0);
        expect(current + average).toBeLessThan(Infinity);
      }),
      { seed: 5 },
    );
  });
});
