import type {
  Series,
  SeriesPoint,
} from 'backstage-plugin-data-refresh-common/internal';
import {
  Area,
  CartesianGrid,
  ComposedChart,
  Line,
  ResponsiveContainer,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import {
  describeBand,
  formatMeasured,
  formatPeriod,
  rangeOf,
} from '../../format/series';
import { useTranslate } from '../../translation';
import { AXIS, GRID, TOOLTIP } from './chartStyle';
import { PointMark } from './PointMark';
import styles from './SeriesChart.module.css';

const BAND = {
  stroke: 'none',
  fill: 'var(--bui-fg-announcement)',
  activeDot: false,
  isAnimationActive: false,
};

/** A series as a line over its bands. */
export function SeriesLine(props: {
  series: Series;
  height: number;
}): JSX.Element {
  const { series } = props;
  const t = useTranslate();
  const [bottom, top] = rangeOf(series);
  const clamp = (value: number): number =>
    Math.min(Math.max(value, bottom), top);
  const spanOf = (band: SeriesPoint['narrow']): number[] | null =>
    band && [band.min ?? bottom, band.max ?? top].map(clamp);
  return (
    <ResponsiveContainer className={styles.plot} height={props.height}>
      <ComposedChart
        data={series.points}
        aria-label={series.name}
        margin={{ top: 8, right: 12 }}
      >
        <CartesianGrid {...GRID} />
        <XAxis
          {...AXIS}
          dataKey="at"
          minTickGap={32}
          tickFormatter={at => formatPeriod(at, series)}
        />
        <YAxis
          {...AXIS}
          width="auto"
          domain={[bottom, top]}
          tickFormatter={value => formatMeasured(value, series, t, 'compact')}
        />
        <Tooltip
          {...TOOLTIP}
          labelFormatter={at => formatPeriod(String(at), series)}
          formatter={(value, _, { payload }) =>
            Array.isArray(value)
              ? describeBand(payload.narrow, series, t)
              : formatMeasured(payload.value, series, t)
          }
        />
        <Area
          {...BAND}
          dataKey={({ wide }: SeriesPoint) => spanOf(wide)}
          fillOpacity={0.08}
          tooltipType="none"
        />
        <Area
          {...BAND}
          dataKey={({ narrow }: SeriesPoint) => spanOf(narrow)}
          name={t('series.expected')}
          fillOpacity={0.22}
        />
        <Line
          dataKey={({ value }: SeriesPoint) => clamp(value)}
          name={t('series.value')}
          stroke="var(--bui-fg-primary)"
          strokeWidth={1.5}
          isAnimationActive={false}
          dot={({ cx, cy, index }) => (
            <g key={index} transform={`translate(${cx} ${cy})`}>
              <PointMark state={series.points[index].state} />
            </g>
          )}
        />
      </ComposedChart>
    </ResponsiveContainer>
  );
}
