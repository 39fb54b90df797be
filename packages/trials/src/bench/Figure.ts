import { groupBy } from 'lodash';

/** What one run measured, beside what it is held against. */
export interface Figure {
  name: string;
  unit: 's' | 'ms' | 'MB';
  value: number;
  beside: string;
  baseline: number;
  /** The highest ratio that meets the target. Without one, it only informs. */
  target?: number;
}

/** Gives each of its figures once for each run. It may measure up to `runs` times on one set-up. */
export type Benchmark = (scale: number, runs: number) => AsyncIterable<Figure>;

/** Repeats a benchmark until each figure has been measured `runs` times. Gives the runs of each figure. */
export async function measure(
  benchmark: Benchmark,
  scale: number,
  runs: number,
): Promise<Figure[][]> {
  const all: Figure[] = [];
  for (let repeat = 1; ; repeat++) {
    for await (const figure of benchmark(scale, runs)) {
      all.push(figure);
    }
    const figures = Object.values(
      groupBy(all, ({ name, beside }) => `${name}, ${beside}`),
    );
    if (repeat === runs || figures.every(each => each.length >= runs)) {
      return figures;
    }
  }
}

export function percentile(values: number[], rank: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.ceil((rank / 100) * sorted.length) - 1];
}

function mediansOf(runs: Figure[]): Figure {
  const median = (key: 'value' | 'baseline'): number =>
    percentile(
      runs.map(run => run[key]),
      50,
    );
  return {
    ...(runs.find(run => run.target) ?? runs[0]),
    value: median('value'),
    baseline: median('baseline'),
  };
}

/** Whether the ratio of a figure's medians meets its target, if it has one. */
export function meetsTarget(runs: Figure[]): boolean | undefined {
  const { value, baseline, target } = mediansOf(runs);
  return target === undefined ? undefined : value / baseline <= target;
}

/** A figure's medians and their ratio, each with its range over the runs. */
export function formatFigure(runs: Figure[]): string {
  const medians = mediansOf(runs);
  const { name, unit, beside, target } = medians;
  const round = (amount: number): number => Number(amount.toPrecision(3));
  const show = (of: (run: Figure) => number, suffix: string): string => {
    const all = runs.map(of).map(round);
    return `${round(of(medians))}${suffix} (${Math.min(...all)} to ${Math.max(...all)})`;
  };
  return [
    name.padEnd(56),
    show(run => run.value, ` ${unit}`).padEnd(24),
    show(run => run.value / run.baseline, 'x').padEnd(22),
    `${beside}, ${show(run => run.baseline, ` ${unit}`)}`.padEnd(44),
    `${runs.length} runs`,
    target && `${meetsTarget(runs) ? 'meets' : 'MISSES'} ${target}x`,
  ]
    .join('  ')
    .trimEnd();
}
