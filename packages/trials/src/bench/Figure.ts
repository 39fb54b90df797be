/** One measurement, beside what it is held against. */
export interface Figure {
  name: string;
  unit: 's' | 'ms' | 'MB';
  value: number;
  beside: string;
  baseline: number;
  /** The highest ratio that meets the target. Without one, it only informs. */
  target?: number;
}

export function isMissed({ value, baseline, target }: Figure): boolean {
  return target !== undefined && !(value / baseline <= target);
}

export function formatFigure(figure: Figure): string {
  const { name, unit, value, beside, baseline, target } = figure;
  const amount = (of: number): string => `${Number(of.toPrecision(3))} ${unit}`;
  const judged =
    target && `${isMissed(figure) ? 'MISSES' : 'meets'} ${target}x`;
  return [
    name.padEnd(56),
    amount(value).padStart(9),
    `${(value / baseline).toFixed(2)}x`.padStart(7),
    `${beside}, ${amount(baseline)}`.padEnd(40),
    judged,
  ]
    .join('  ')
    .trimEnd();
}

export function percentile(values: number[], rank: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.ceil((rank / 100) * sorted.length) - 1];
}
