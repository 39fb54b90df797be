import { Button } from '@backstage/ui';
import type {
  Dashboard,
  DashboardDetail,
} from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { onlyChecks } from '../../format/checks';
import { useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { Await } from '../common/loading/Await';
import { EmptyState } from '../common/layout/EmptyState';
import { Datasets } from './Datasets';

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
