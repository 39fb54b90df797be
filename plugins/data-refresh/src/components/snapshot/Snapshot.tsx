import { Alert, Button, Flex, Select } from '@backstage/ui';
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
import { Age } from '../common/Age';
import { Await } from '../common/Await';
import { EmptyState } from '../common/EmptyState';
import { Note } from '../common/Note';
import { Toolbar } from '../common/Toolbar';
import { DatasetPages } from './DatasetPages';
import { DownloadMenu } from './DownloadMenu';

function Datasets(props: { dashboard: Dashboard; run: Run }): JSX.Element {
  const { dashboard, run } = props;
  const t = useTranslate();
  const { view, setView } = useView();
  const names = run.streams.map(({ name }) => name);
  const dataset = names.includes(view.dataset) ? view.dataset : names[0];
  const latest = dashboard.served?.runId;

  return (
    <Flex direction="column" gap="3">
      {latest && latest !== run.id && (
        <Alert
          status="info"
          icon
          title={t('snapshot.superseded')}
          customActions={
            <Button
              variant="secondary"
              onPress={() => setView({ run: latest }, { replace: true })}
            >
              {t('snapshot.showLatest')}
            </Button>
          }
        />
      )}
      <Toolbar>
        <Flex grow>
          <Note>
            {t('snapshot.caption', {
              number: String(run.number),
              age: <Age at={run.finishedAt ?? run.queuedAt} />,
            })}
          </Note>
        </Flex>
        {names.length > 1 && (
          <Select
            style={{ flex: '0 1 12rem' }}
            aria-label={t('snapshot.dataset')}
            options={names.map(id => ({ id, label: id }))}
            value={dataset}
            onChange={id => setView({ dataset: String(id) }, { replace: true })}
          />
        )}
        <DownloadMenu name={dashboard.name} run={run} dataset={dataset} />
      </Toolbar>
      <DatasetPages key={`${run.id}/${dataset}`} run={run} dataset={dataset} />
    </Flex>
  );
}

function RunSnapshot(props: {
  dashboard: Dashboard;
  runId: string;
}): JSX.Element {
  const { dashboard, runId } = props;
  const t = useTranslate();
  const loaded = useLoaded(['run', runId], api => api.getRun(runId));
  return (
    <Await loaded={loaded}>
      {run =>
        run.hasSnapshot && run.entityRef === dashboard.entityRef ? (
          <Datasets dashboard={dashboard} run={run} />
        ) : (
          <EmptyState description={t('snapshot.notKept')} />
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
