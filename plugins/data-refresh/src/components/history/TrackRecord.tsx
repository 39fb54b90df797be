import { Card, Flex } from '@backstage/ui';
import type { Run } from 'backstage-plugin-data-refresh-common';
import { successRatio } from '../../format/runs';
import { paceOfRuns } from '../../live/pace';
import { useDashboard } from '../../live/useDashboard';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { RunButton } from '../actions/RunNow';
import { Await } from '../common/Await';
import { DashboardTitle } from '../common/DashboardTitle';
import { Note } from '../common/Note';
import { Status } from '../common/Status';
import { VerdictSummary } from '../common/VerdictSummary';
import { RUN_LOOKS } from './runLooks';
import styles from './TrackRecord.module.css';

const RUNS_COUNTED = 30;
const DOTS = 10;

function RecentRuns({ runs }: { runs: Run[] }): JSX.Element {
  const t = useTranslate();
  const { succeeded, of: count } = successRatio(runs);
  const oldestFirst = runs.slice(0, DOTS).reverse();
  return (
    <Flex direction="column" gap="1">
      <Flex role="group" aria-label={t('history.dots')} gap="1">
        {oldestFirst.map(({ id, number, status }) => (
          <Status
            key={id}
            look={RUN_LOOKS[status]}
            label={t('history.dot', {
              number: String(number),
              status: t(`run.status.${status}`),
            })}
            iconOnly
          />
        ))}
      </Flex>
      <Note>
        {count > 0
          ? t('history.ratio', { succeeded: String(succeeded), count })
          : t('history.noRatio')}
      </Note>
    </Flex>
  );
}

/** One dashboard's verdict and recent runs, whatever the feed is filtered by. */
export function TrackRecord({ entityRef }: { entityRef: string }): JSX.Element {
  const { linkTo } = useView();
  const recent = usePolled(
    ['recent runs', entityRef],
    api => api.listDashboardRuns(entityRef, { limit: RUNS_COUNTED }),
    page => paceOfRuns(page.items),
  );
  return (
    <Await loaded={useDashboard(entityRef)}>
      {dashboard => (
        <Card role="region" aria-label={dashboard.title}>
          <div className={styles.record}>
            <div>
              <DashboardTitle dashboard={dashboard} />
              <Note>{dashboard.name}</Note>
            </div>
            <VerdictSummary dashboard={dashboard} linkTo={linkTo} />
            <Await loaded={recent} loading={null}>
              {page => <RecentRuns runs={page.items} />}
            </Await>
            <RunButton dashboard={dashboard} />
          </div>
        </Card>
      )}
    </Await>
  );
}
