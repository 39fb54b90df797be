import { Flex } from '@backstage/ui';
import type { DashboardDetail } from 'backstage-plugin-data-refresh-common';
import { formatSize } from '../../format/numbers';
import { useTranslate } from '../../translation';
import { RunCharts } from '../charts/RunCharts';
import { Fact, Facts } from '../common/layout/Facts';
import { Toolbar } from '../common/layout/Toolbar';
import { RecentRuns } from '../history/RecentRuns';
import { RunFeed, RunFeedFilter } from '../history/RunFeed';

function RunFacts(props: { dashboard: DashboardDetail }): JSX.Element | null {
  const { served, totals } = props.dashboard;
  const t = useTranslate();
  return (
    served && (
      <Facts>
        <Fact label={t('page.facts.moved')}>
          {t('page.facts.rows', {
            count: totals.rows,
            size: formatSize(totals.bytes, t),
          })}
        </Fact>
        <Fact label={t('page.facts.lands')}>{t('page.facts.database')}</Fact>
        <Fact label={t('page.facts.runner')}>{served.runner}</Fact>
      </Facts>
    )
  );
}

export function History({
  dashboard,
}: {
  dashboard: DashboardDetail;
}): JSX.Element {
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
      <RunFacts dashboard={dashboard} />
    </Flex>
  );
}
