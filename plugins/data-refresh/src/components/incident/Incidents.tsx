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

/** Every incident that a dashboard has had, newest first. */
export function Incidents(props: { dashboard: Dashboard }): JSX.Element {
  const { entityRef } = props.dashboard;
  const t = useTranslate();
  const cursor = useView().view.cursor.at(-1);
  const loaded = usePolled(
    ['incidents', entityRef, cursor],
    api => api.listIncidents(entityRef, { limit: PAGE_SIZE, cursor }),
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
