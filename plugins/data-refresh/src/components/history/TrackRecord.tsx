import { Card } from '@backstage/ui';
import { useDashboard } from '../../live/useDashboard';
import { useView } from '../../view/useView';
import { RunButton } from '../actions/RunNow';
import { Await } from '../common/loading/Await';
import { DashboardTitle } from '../common/values/DashboardTitle';
import { Note } from '../common/layout/Note';
import { VerdictSummary } from '../common/status/VerdictSummary';
import { RecentRuns } from './RecentRuns';
import styles from './TrackRecord.module.css';

/** One dashboard's verdict and recent runs, whatever the feed is filtered by. */
export function TrackRecord({ entityRef }: { entityRef: string }): JSX.Element {
  const { linkTo } = useView();
  return (
    <Await loaded={useDashboard(entityRef)}>
      {dashboard => (
        <Card role="region" aria-label={dashboard.title}>
          <div className={styles.record}>
            <div>
              <DashboardTitle dashboard={dashboard} linkTo={linkTo} />
              <Note>{dashboard.name}</Note>
            </div>
            <VerdictSummary dashboard={dashboard} linkTo={linkTo} />
            <RecentRuns entityRef={entityRef} />
            <RunButton dashboard={dashboard} />
          </div>
        </Card>
      )}
    </Await>
  );
}
