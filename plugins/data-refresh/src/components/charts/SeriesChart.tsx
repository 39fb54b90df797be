import { Button, Skeleton, Text } from '@backstage/ui';
import type { Series } from 'backstage-plugin-data-refresh-common/internal';
import { useState, type ReactNode } from 'react';
import {
  describeBand,
  describeSeries,
  formatMeasured,
  formatPeriod,
  rangeOf,
} from '../../format/series';
import { useTranslate } from '../../translation';
import { Note } from '../common/layout/Note';
import { DataGrid } from '../common/lists/DataGrid';
import { lazyComponent } from '../common/loading/lazyComponent';
import { PointMark } from './PointMark';
import styles from './SeriesChart.module.css';

const HEIGHT = 180;
const MARKED = ['failed', 'warned', 'normal'] as const;

const SeriesLine = lazyComponent(
  () => import('./SeriesLine').then(m => m.SeriesLine),
  <Skeleton width="100%" height={HEIGHT} />,
);

interface Props {
  series: Series;
}

function Key(props: { label: string; children: ReactNode }): JSX.Element {
  return (
    <span>
      <svg width={12} height={12} viewBox="-6 -6 12 12" aria-hidden>
        {props.children}
      </svg>
      {props.label}
    </span>
  );
}

function Legend({ series }: Props): JSX.Element {
  const { points } = series;
  const [bottom, top] = rangeOf(series);
  const t = useTranslate();
  const band = (key: 'narrow' | 'wide', opacity: number): ReactNode =>
    points.some(point => point[key]) && (
      <Key label={t(`series.band.${key}`)}>
        <path className={styles.band} d="M-6-6H6V6H-6Z" opacity={opacity} />
      </Key>
    );
  return (
    <>
      {band('narrow', 0.3)}
      {band('wide', 0.1)}
      {MARKED.filter(state => points.some(each => each.state === state)).map(
        state => (
          <Key key={state} label={t(`series.state.${state}`)}>
            <PointMark state={state} />
          </Key>
        ),
      )}
      {points.some(({ value }) => value < bottom || value > top) && (
        <span>{t('series.offScale')}</span>
      )}
    </>
  );
}

function SeriesTable({ series }: Props): JSX.Element {
  const t = useTranslate();
  const names = (['period', 'value', 'expected', 'result'] as const).map(key =>
    t(`series.${key}`),
  );
  const rows = series.points.map(({ at, value, narrow, state }) => {
    const cells = [
      formatPeriod(at, series),
      formatMeasured(value, series, t),
      narrow ? describeBand(narrow, series, t) : '–',
      t(`series.state.${state}`),
    ];
    return Object.fromEntries(names.map((name, index) => [name, cells[index]]));
  });
  return (
    <DataGrid
      label={series.name}
      columns={names.map(name => ({ name, type: '' }))}
      rows={rows.reverse()}
    />
  );
}

/** Measured values with their expected band: in words, and as a chart or a table. */
export function SeriesChart({ series }: Props): JSX.Element {
  const t = useTranslate();
  const [asTable, setAsTable] = useState(false);
  return (
    <figure className={styles.chart}>
      <figcaption>
        <Text weight="bold">{series.name}</Text>
        <Note>{describeSeries(series, t)}</Note>
      </figcaption>
      {asTable ? (
        <SeriesTable series={series} />
      ) : (
        <SeriesLine series={series} height={HEIGHT} />
      )}
      <div className={styles.legend}>
        {!asTable && <Legend series={series} />}
        <Button variant="tertiary" onPress={() => setAsTable(!asTable)}>
          {t(asTable ? 'series.asChart' : 'series.asTable')}
        </Button>
      </div>
    </figure>
  );
}
