import { Alert, Button, Flex } from '@backstage/ui';
import type {
  Dashboard,
  DashboardDetail,
  Run,
} from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { onlyChecks } from '../../format/checks';
import { useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { Age } from '../common/values/Age';
import { Await } from '../common/loading/Await';
import { EmptyState } from '../common/layout/EmptyState';
import { Note } from '../common/layout/Note';
import { DatasetPages } from './DatasetPages';
import { DataUrlButton } from './DataUrlButton';
import { DownloadMenu } from './DownloadMenu';
import { Pickers } from './Pickers';
import { RunComparison } from './RunComparison';
import styles from './Snapshot.module.css';

function Datasets(props: {
  dashboard: Dashboard;
  run: Run;
  against?: Run;
}): JSX.Element {
  const { dashboard, run, against } = props;
  const t = useTranslate();
  const { view, setView } = useView();
  const names = run.streams.map(({ name }) => name);
  const dataset = names.includes(view.dataset) ? view.dataset : names[0];
  const latest = dashboard.served?.runId;

  return (
    <Flex direction="column" gap="3">
      {latest && latest !== run.id && !against && (
        <Alert
          status="info"
          icon
          title={t('snapshot.superseded')}
          customActions={
            <Button
              variant="secondary"
              onPress={() =>
                setView({ run: latest, page: 1 }, { replace: true })
              }
            >
              {t('snapshot.showLatest')}
            </Button>
          }
        />
      )}
      <div className={styles.pickers}>
        <Pickers {...props} dataset={dataset} />
        <Flex className={styles.buttons} gap="2">
          <DataUrlButton entityRef={dashboard.entityRef} dataset={dataset} />
          <DownloadMenu name={dashboard.name} run={run} dataset={dataset} />
        </Flex>
      </div>
      {against ? (
        <RunComparison
          key={`${run.id}/${against.id}/${dataset}`}
          runs={[run, against]}
          dataset={dataset}
        />
      ) : (
        <>
          <Note>
            {t('snapshot.caption', {
              number: String(run.number),
              age: <Age at={run.finishedAt ?? run.queuedAt} />,
            })}
          </Note>
          <DatasetPages
            key={`${run.id}/${dataset}`}
            run={run}
            dataset={dataset}
          />
        </>
      )}
    </Flex>
  );
}

function RunSnapshot(props: {
  dashboard: Dashboard;
  runId: string;
}): JSX.Element {
  const { dashboard, runId } = props;
  const t = useTranslate();
  const { view, setView } = useView();
  const ids = [...new Set([runId, view.against].filter(Boolean))];
  const loaded = useLoaded(['snapshots', ids], api =>
    Promise.all(ids.map(id => api.getRun(id))),
  );
  return (
    <Await loaded={loaded}>
      {runs =>
        runs.every(
          run => run.hasSnapshot && run.entityRef === dashboard.entityRef,
        ) ? (
          <Datasets dashboard={dashboard} run={runs[0]} against={runs[1]} />
        ) : (
          <EmptyState description={t('snapshot.notKept')}>
            {dashboard.served && (
              <Button
                variant="secondary"
                onPress={() =>
                  setView({
                    run: dashboard.served?.runId,
                    against: '',
                    page: 1,
                  })
                }
              >
                {t('snapshot.showLatest')}
              </Button>
            )}
          </EmptyState>
        )
      }
    </Await>
  );
}

/** One run's data. It is pinned to that run, so a refresh never shifts its pages. */
export function Snapshot({
  dashboard,
}: {
  dashboard: DashboardDetail;
}): JSX.Element {
  const t = useTranslate();
  const latest = dashboard.served?.runId;
  const [opened] = useState(latest);
  const runId = useView().view.run || opened || latest;
  if (onlyChecks(dashboard)) {
    return <EmptyState description={t('page.onlyChecks')} />;
  }
  if (!dashboard.can.readData) {
    return <EmptyState description={t('snapshot.notAllowed')} />;
  }
  if (!runId) {
    return <EmptyState description={t('snapshot.none')} />;
  }
  return <RunSnapshot dashboard={dashboard} runId={runId} />;
}
