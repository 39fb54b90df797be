import { Flex, Text } from '@backstage/ui';
import { RiEyeLine } from '@remixicon/react';
import {
  withoutMaintenance,
  type Dashboard,
  type DataRefreshApi,
  type Incident,
} from 'backstage-plugin-data-refresh-common/internal';
import type { ReactNode } from 'react';
import { paceOfIncidents } from '../../live/pace';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { ActionButton } from '../actions/ActionButton';
import { Await } from '../common/loading/Await';
import { Note } from '../common/layout/Note';
import { Panel } from '../common/layout/Panel';
import { Toolbar } from '../common/layout/Toolbar';
import { IncidentList } from './IncidentList';

/** An old incident may still be open behind pages of newer ones, of checks. */
async function findOpen(
  api: DataRefreshApi,
  { entityRef, openIncidents }: Dashboard,
): Promise<Incident[]> {
  const open: Incident[] = [];
  let cursor: string | undefined;
  do {
    const page = await api.listIncidents(entityRef, { cursor });
    open.push(...page.items.filter(({ closedAt }) => !closedAt));
    cursor = page.pageInfo.nextCursor;
  } while (cursor && open.length < openIncidents);
  return open;
}

/** Leaves out the cause that the page's headline has just given. */
function withoutReason(incident: Incident, { reason }: Dashboard): Incident {
  return {
    ...incident,
    causes: incident.causes.filter(
      cause => cause !== withoutMaintenance(reason),
    ),
  };
}

/** What is open now, and the ways to answer it. An alert's link leads here. */
export function OpenIncidents(props: {
  dashboard: Dashboard;
  muteButton: ReactNode;
}): JSX.Element {
  const { dashboard } = props;
  const { entityRef, openIncidents: count, can } = dashboard;
  const t = useTranslate();
  const loaded = usePolled(
    ['open incidents', entityRef, count],
    api => findOpen(api, dashboard),
    paceOfIncidents,
  );
  const title = t('incident.title', { count });
  const awaitsAnswer =
    can.run && loaded.answer?.value.some(one => !one.acknowledgedAt);
  return (
    <section aria-label={title}>
      <Panel>
        <Toolbar>
          <Flex direction="column" gap="0" grow>
            <Text as="h3" variant="body-large" weight="bold">
              {title}
            </Text>
            <Note>{awaitsAnswer && t('incident.acknowledgeHint')}</Note>
          </Flex>
          <Toolbar>
            {props.muteButton}
            {awaitsAnswer && (
              <ActionButton
                iconStart={<RiEyeLine />}
                action={api => api.acknowledge(entityRef)}
                failureTitle={t('incident.acknowledgeFailed')}
              >
                {t('incident.acknowledge')}
              </ActionButton>
            )}
          </Toolbar>
        </Toolbar>
        <Await loaded={loaded}>
          {incidents => (
            <IncidentList
              incidents={incidents.map(each => withoutReason(each, dashboard))}
            />
          )}
        </Await>
      </Panel>
    </section>
  );
}
