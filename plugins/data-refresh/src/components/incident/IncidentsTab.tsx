import { Flex } from '@backstage/ui';
import type { IncidentsQuery } from 'backstage-plugin-data-refresh-common/internal';
import { useState } from 'react';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { hasFilters, NO_QUEUE_FILTERS } from '../../view/view';
import { EmptyState } from '../common/layout/EmptyState';
import { PagedList } from '../common/lists/PagedList';
import { MaintenancePanel } from '../maintenance/MaintenancePanel';
import { IncidentPage } from './IncidentPage';
import { QueueFilters } from './QueueFilters';
import { QueueList } from './QueueList';
import { useResponses } from './useResponses';

const PAGE_SIZE = 25;

function Queue({ entity }: { entity?: string }): JSX.Element {
  const t = useTranslate();
  const { view } = useView();
  const state = view.closed ? 'closed' : 'open';
  const query: IncidentsQuery = {
    entity,
    state,
    search: view.search.trim() || undefined,
    owner: view.owner,
    assignee: view.assignee ? [view.assignee] : undefined,
    tier: view.tier,
    acknowledged: { any: undefined, yes: true, no: false }[view.acknowledged],
    limit: PAGE_SIZE,
    cursor: view.cursor.at(-1),
  };
  const loaded = usePolled(['queue', query], api => api.queryIncidents(query));

  const [ticked, setTicked] = useState<string[]>([]);
  // Nothing is done to an incident that a filter or another page has taken off the screen.
  const selected = (loaded.answer?.value.items ?? []).filter(({ id }) =>
    ticked.includes(id),
  );
  const responses = useResponses(selected, ({ refused }) =>
    setTicked(refused.map(({ id }) => id)),
  );

  return (
    <Flex direction="column" gap="3">
      <QueueFilters entity={entity} />
      {responses.refusals}
      <PagedList
        loaded={loaded}
        pageSize={PAGE_SIZE}
        empty={
          hasFilters(view, NO_QUEUE_FILTERS) ? (
            <EmptyState description={t('incidents.noMatch')} />
          ) : (
            <EmptyState
              title={t(`incidents.none.${state}`)}
              description={t('incidents.noneDescription')}
            />
          )
        }
      >
        {incidents => (
          <QueueList
            incidents={incidents}
            stale={loaded.isPrevious}
            selected={selected.map(({ id }) => id)}
            onSelect={setTicked}
            buttons={responses.buttons}
          />
        )}
      </PagedList>
      {responses.dialog}
    </Flex>
  );
}

/** The queue of incidents, or the one that the URL names. */
export function IncidentsTab(props: { entity?: string }): JSX.Element {
  const { incident } = useView().view;
  return incident ? (
    <IncidentPage key={incident} id={incident} />
  ) : (
    <Flex direction="column" gap="6">
      <Queue {...props} />
      <MaintenancePanel {...props} />
    </Flex>
  );
}
