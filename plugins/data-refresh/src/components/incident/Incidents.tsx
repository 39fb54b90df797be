import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { paceOfIncidents } from '../../live/pace';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { EmptyState } from '../common/layout/EmptyState';
import { PagedList } from '../common/lists/PagedList';
import styles from './Incident.module.css';
import { IncidentList } from './IncidentList';

const PAGE_SIZE = 20;
const LONGEST_PAGE = 500;

/** A dashboard's past incidents, newest first. The open ones are above the sections. */
export function Incidents(props: { dashboard: Dashboard }): JSX.Element {
  const { entityRef, openIncidents } = props.dashboard;
  const t = useTranslate();
  const cursor = useView().view.cursor.at(-1);
  const loaded = usePolled(
    ['incidents', entityRef, cursor],
    async api => {
      // Room for the open ones, so that they cannot fill a page and leave it empty.
      const limit = Math.min(PAGE_SIZE + openIncidents, LONGEST_PAGE);
      const page = await api.listIncidents(entityRef, { limit, cursor });
      return { ...page, items: page.items.filter(({ closedAt }) => closedAt) };
    },
    ({ items }, seenAt) => paceOfIncidents(items, seenAt),
  );
  return (
    <PagedList
      loaded={loaded}
      pageSize={PAGE_SIZE}
      empty={
        <EmptyState
          title={t('incident.none')}
          description={t('incident.noneDescription')}
        />
      }
    >
      {incidents => (
        <div className={styles.history}>
          <IncidentList incidents={incidents} />
        </div>
      )}
    </PagedList>
  );
}
