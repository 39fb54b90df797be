import { Flex } from '@backstage/ui';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { RunCharts } from '../charts/RunCharts';
import { Toolbar } from '../common/layout/Toolbar';
import { RecentRuns } from '../history/RecentRuns';
import { RunFeed, RunFeedFilter } from '../history/RunFeed';

export function History({ dashboard }: { dashboard: Dashboard }): JSX.Element {
  return (
    <Flex direction="column" gap="3">
      <RunCharts entityRef={dashboard.entityRef} />
      <Toolbar>
        <Flex grow>
          <RunFeedFilter />
        </Flex>
        <RecentRuns entityRef={dashboard.entityRef} />
      </Toolbar>
      <RunFeed dashboard={dashboard.entityRef} />
    </Flex>
  );
}
