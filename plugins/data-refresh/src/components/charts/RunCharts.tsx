import { Skeleton } from '@backstage/ui';
import type { Run } from 'backstage-plugin-data-refresh-common';
import { formatCount } from '../../format/numbers';
import { durationOf } from '../../format/runs';
import { formatElapsed } from '../../format/time';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { Await } from '../common/loading/Await';
import { lazyComponent } from '../common/loading/lazyComponent';
import { Note } from '../common/layout/Note';
import { Panel } from '../common/layout/Panel';
import styles from './RunCharts.module.css';
import type { Measure } from './RunBars';

const RUNS_CHARTED = 30;
const HEIGHT = 160;

const RunBars = lazyComponent(
  () => import('./RunBars').then(m => m.RunBars),
  <Skeleton width="100%" height={HEIGHT} />,
);

/** One chart, under a line that says in words what it shows. */
function Chart(props: { runs: Run[]; measure: Measure }): JSX.Element {
  const { runs, measure } = props;
  const { title, valueOf, format } = measure;
  const t = useTranslate();
  const values = runs.flatMap(run => valueOf(run) ?? []);
  if (values.length === 0) {
    return (
      <Panel title={title}>
        <Note>{measure.empty}</Note>
      </Panel>
    );
  }
  const failed = runs.filter(({ status }) => status === 'failed').length;
  const summary = [
    t('charts.over', { count: runs.length }),
    failed > 0 && t('charts.failed', { count: failed }),
    t('charts.range', {
      latest: format(values[values.length - 1]),
      least: format(Math.min(...values)),
      most: format(Math.max(...values)),
    }),
  ];
  return (
    <Panel title={title} note={summary.filter(Boolean).join(' · ')}>
      <RunBars runs={runs} measure={measure} height={HEIGHT} />
    </Panel>
  );
}

/** Duration and row count over a dashboard's recent runs. */
export function RunCharts({ entityRef }: { entityRef: string }): JSX.Element {
  const t = useTranslate();
  const loaded = usePolled(['charted runs', entityRef], api =>
    api.listDashboardRuns(entityRef, {
      status: ['succeeded', 'failed'],
      limit: RUNS_CHARTED,
    }),
  );
  const measures: Measure[] = [
    {
      title: t('charts.duration'),
      valueOf: durationOf,
      format: millis => formatElapsed(millis, t),
      empty: t('charts.noDurations'),
    },
    {
      title: t('charts.rows'),
      // What a failed run read before it stopped is not a size of the data.
      valueOf: ({ status, rows }) => (status === 'succeeded' ? rows : null),
      format: rows => formatCount(rows, t),
      empty: t('charts.noValues'),
    },
  ];
  return (
    <Await loaded={loaded}>
      {({ items }) =>
        items.length < 2 ? (
          <Note>{t('charts.tooFew')}</Note>
        ) : (
          <div className={styles.charts}>
            {measures.map(measure => (
              <Chart
                key={measure.title}
                runs={[...items].reverse()}
                measure={measure}
              />
            ))}
          </div>
        )
      }
    </Await>
  );
}
