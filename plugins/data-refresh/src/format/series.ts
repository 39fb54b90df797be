import type {
  Series,
  SeriesPoint,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Translate } from '../translation';

type Band = NonNullable<SeriesPoint['narrow']>;

/** A measured value: `1,204`, `0.0312`, `12.5%`, or on an axis `1.2K`. */
export function formatMeasured(
  value: number,
  { unit }: Series,
  t: Translate,
  notation: 'standard' | 'compact' = 'standard',
): string {
  const isWhole = notation === 'standard' && Math.abs(value) >= 1000;
  return value.toLocaleString(t('locale'), {
    style: unit === 'share' ? 'percent' : 'decimal',
    notation,
    ...(isWhole
      ? { maximumFractionDigits: 0 }
      : { maximumSignificantDigits: notation === 'compact' ? 3 : 4 }),
  });
}

export function describeBand(
  { min, max }: Band,
  series: Series,
  t: Translate,
): string {
  const [least, most] = [min, max].map(bound =>
    formatMeasured(bound ?? 0, series, t),
  );
  if (min === null) {
    return t('series.atMost', { most });
  }
  return max === null
    ? t('series.atLeast', { least })
    : t('series.between', { least, most });
}

/** A day or an hour is named on the data's clocks, and a run on the reader's. */
export function formatPeriod(
  at: string | number,
  { per, timezone }: Series,
): string {
  return new Date(at).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    ...(per === 'day'
      ? { weekday: 'short' }
      : { hour: 'numeric', minute: '2-digit' }),
    timeZone: per === 'run' ? undefined : timezone,
  });
}

/** Says in words what a chart shows. */
export function describeSeries(series: Series, t: Translate): string[] {
  const { points, per } = series;
  const { at, value, narrow } = points[points.length - 1];
  const count = points.filter(({ state }) =>
    ['failed', 'warned'].includes(state),
  ).length;
  return [
    t(`series.over.${per}`, { count: points.length }),
    `${formatPeriod(at, series)}: ${formatMeasured(value, series, t)}`,
    narrow
      ? t('series.expecting', { band: describeBand(narrow, series, t) })
      : t('series.state.pending'),
    ...(count > 0 ? [t('series.outside', { count })] : []),
  ];
}

/** How many times the usual size a chart has room for. */
const HEADROOM = 3;

/** What a chart's axis spans, with zero. A value far beyond the rest is left out, since it would flatten the band. */
export function rangeOf({ points }: Series): [number, number] {
  const spans = points.map(({ value, narrow }) => [
    value,
    narrow?.min ?? value,
    narrow?.max ?? value,
  ]);
  const sizes = spans
    .map(span => Math.max(...span.map(Math.abs)))
    .sort((a, b) => a - b);
  const limit = HEADROOM * sizes[Math.floor(sizes.length * 0.75)] || Infinity;
  const least = Math.max(-limit, 1.1 * Math.min(0, ...spans.flat()));
  const most = Math.min(limit, 1.1 * Math.max(0, ...spans.flat()));
  return [least, least === most ? 1 : most];
}
