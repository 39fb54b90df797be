import { Flex } from '@backstage/ui';
import type { DashboardsQuery } from 'backstage-plugin-data-refresh-common';
import { paceOfDashboards } from '../../live/pace';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { EmptyState } from '../common/layout/EmptyState';
import { PagedList } from '../common/lists/PagedList';
import { DashboardFilters } from './DashboardFilters';
import { DashboardsTable } from './DashboardsTable';

const PAGE_SIZE = 25;

export function DashboardsTab(props: { entity?: string }): JSX.Element {
  const t = useTranslate();
  const { view } = useView();
  const query: DashboardsQuery = {
    entity: props.entity,
    search: view.search.trim() || undefined,
    verdict: view.verdict,
    state: view.state,
    stoppedBy: view.stoppedBy || undefined,
    owner: view.owner,
    source: view.source,
    type: view.type,
    project: view.project,
    tag: view.tag,
    mine: view.mine || undefined,
    following: view.following || undefined,
    needsAttention: view.needsAttention || undefined,
    inProgress: view.inProgress || undefined,
    sort: view.sort,
    limit: PAGE_SIZE,
    cursor: view.cursor.at(-1),
  };
  const dashboards = usePolled(
    ['dashboards', query],
    api => api.listDashboards(query),
    (page, seenAt) => paceOfDashboards(page.items, seenAt),
  );

  return (
    <Flex direction="column" gap="3">
      <DashboardFilters {...props} />
      <PagedList
        loaded={dashboards}
        pageSize={PAGE_SIZE}
        empty={<EmptyState description={t('dashboards.noMatch')} />}
      >
        {items => (
          <DashboardsTable
            dashboards={items}
            seenAt={dashboards.seenAt}
            stale={dashboards.isPrevious}
          />
        )}
      </PagedList>
    </Flex>
  );
}
