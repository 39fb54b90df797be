import type { Run } from 'backstage-plugin-data-refresh-common';
import {
  Bar,
  BarChart,
  CartesianGrid,
  ResponsiveContainer,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import { useTranslate } from '../../translation';
import { AXIS, GRID, TOOLTIP } from './chartStyle';
import styles from './RunCharts.module.css';

export interface Measure {
  title: string;
  valueOf: (run: Run) => number | null;
  format: (value: number) => string;
  /** What to say when no run has a value. */
  empty: string;
}

const BAR = { stackId: 'run', maxBarSize: 28, isAnimationActive: false };

/** A bar for each run, oldest first. A failed run's is hollow as well as red. */
export function RunBars(props: {
  runs: Run[];
  measure: Measure;
  height: number;
}): JSX.Element {
  const { title, valueOf, format } = props.measure;
  const t = useTranslate();
  const points = props.runs.map(run => ({
    name: t('history.number', { number: String(run.number) }),
    [run.status]: valueOf(run),
  }));
  return (
    <ResponsiveContainer className={styles.bars} height={props.height}>
      <BarChart data={points} aria-label={title}>
        <CartesianGrid {...GRID} />
        <XAxis {...AXIS} dataKey="name" minTickGap={16} />
        <YAxis
          {...AXIS}
          width="auto"
          allowDecimals={false}
          tickFormatter={format}
        />
        <Tooltip
          {...TOOLTIP}
          formatter={value => format(Number(value))}
          cursor={{ fill: 'var(--bui-fg-primary)', opacity: 0.06 }}
        />
        <Bar
          {...BAR}
          dataKey="succeeded"
          name={t('run.status.succeeded')}
          fill="var(--bui-fg-announcement)"
        />
        <Bar
          {...BAR}
          dataKey="failed"
          name={t('run.status.failed')}
          fill="var(--bui-negative-bg-subdued)"
          stroke="var(--bui-fg-negative)"
        />
      </BarChart>
    </ResponsiveContainer>
  );
}
