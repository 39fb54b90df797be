import { formatFigure, measure, meetsTarget } from './Figure';

const figure = (name, value, baseline = 2) => ({
  name,
  unit: 's',
  value,
  beside: 'a peer',
  baseline,
  target: 2,
});

describe('figures', () => {
  it.each([
    [1, 3],
    [3, 1],
  ])('that come %d to a set-up take %d set-ups', async (each, expected) => {
    let setUps = 0;
    async function* benchmark() {
      setUps++;
      for (let run = 0; run < each; run++) {
        yield* [figure('a', 1), figure('b', 1)];
      }
    }
    const figures = await measure(benchmark, 1, 3);
    expect(figures.map(runs => runs.length)).toEqual([3, 3]);
    expect(setUps).toBe(expected);
  });

  it('are judged by their medians, and shown with their ranges', () => {
    const runs = [figure('a', 9, 1), figure('a', 3, 3), figure('a', 4, 2)];
    expect(formatFigure(runs).split(/ {2,}/)).toEqual([
      'a',
      '4 s (3 to 9)',
      '2x (1 to 9)',
      'a peer, 2 s (1 to 3)',
      '3 runs',
      'meets 2x',
    ]);
    expect(meetsTarget(runs.with(2, figure('a', 5)))).toBe(false);
  });
});
