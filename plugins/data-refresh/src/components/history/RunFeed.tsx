import type { RunStatus } from 'backstage-plugin-data-refresh-common/internal';
import { paceOfRuns } from '../../live/pace';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { RUN_FILTERS, type RunFilter } from '../../view/view';
import { EmptyState } from '../common/layout/EmptyState';
import { PagedList } from '../common/lists/PagedList';
import { SegmentedControl } from '../common/inputs/SegmentedControl';
import { RunsTable } from './RunsTable';

const PAGE_SIZE = 100;

const STATUSES: Record<RunFilter, RunStatus[] | undefined> = {
  all: undefined,
  succeeded: ['succeeded'],
  failed: ['failed', 'cancelled'],
  running: ['running', 'queued'],
};

export function RunFeedFilter(): JSX.Element {
  const t = useTranslate();
  const { view, narrow } = useView();
  return (
    <SegmentedControl
      label={t('history.filter')}
      values={RUN_FILTERS}
      chosen={view.status}
      labelOf={filter => t(`history.${filter}`)}
      onChange={status => narrow({ status })}
    />
  );
}

/** The runs of one dashboard, or else of all that an entity or the portal has. */
export function RunFeed(props: {
  entity?: string;
  dashboard: string;
}): JSX.Element {
  const { entity, dashboard } = props;
  const t = useTranslate();
  const { view } = useView();
  const query = {
    status: STATUSES[view.status],
    limit: PAGE_SIZE,
    cursor: view.cursor.at(-1),
  };
  const runs = usePolled(
    ['runs', entity, dashboard, query],
    api =>
      dashboard
        ? api.listDashboardRuns(dashboard, query)
        : api.listRuns({ ...query, entity }),
    page => paceOfRuns(page.items),
  );

  return (
    <PagedList
      loaded={runs}
      pageSize={PAGE_SIZE}
      empty={<EmptyState description={t('history.none')} />}
    >
      {items => (
        <RunsTable
          runs={items}
          mixed={
            !dashboard ||
            items.some(run => run.entityRef !== items[0].entityRef)
          }
          seenAt={runs.seenAt}
          stale={runs.isPrevious}
        />
      )}
    </PagedList>
  );
}
