import { stringifyEntityRef } from '@backstage/catalog-model';
import { EntityInfoCard, useEntity } from '@backstage/plugin-catalog-react';
import { Flex } from '@backstage/ui';
import { paceOfDashboards } from '../live/pace';
import { usePolled } from '../live/usePolled';
import { useTranslate } from '../translation';
import { usePageLink } from '../view/useView';
import { Await } from './common/loading/Await';
import { ConnectionNotice } from './common/loading/ConnectionNotice';
import { DashboardTitle } from './common/values/DashboardTitle';
import { Note } from './common/layout/Note';
import { UnresolvedLinks } from './common/status/UnresolvedLinks';
import { VerdictSummary } from './common/status/VerdictSummary';
import styles from './EntityCard.module.css';
import { LiveSummary } from './LiveSummary';

const SHOWN = 5;

function Verdicts(props: { entity: string; total: number }): JSX.Element {
  const { entity, total } = props;
  const t = useTranslate();
  const linkTo = usePageLink();
  const loaded = usePolled(
    ['dashboards', entity],
    api => api.listDashboards({ entity, sort: 'problems', limit: SHOWN }),
    (page, seenAt) => paceOfDashboards(page.items, seenAt),
  );
  return (
    <Await loaded={loaded}>
      {({ items }) => (
        <>
          <ul className={styles.list}>
            {items.map(dashboard => (
              <li key={dashboard.entityRef}>
                <DashboardTitle dashboard={dashboard} linkTo={linkTo} />
                <VerdictSummary dashboard={dashboard} linkTo={linkTo} />
              </li>
            ))}
          </ul>
          {total > SHOWN && (
            <Note>{t('dashboards.onTab', { count: total - SHOWN })}</Note>
          )}
        </>
      )}
    </Await>
  );
}

/** An entity's dashboards, problems first. It takes no room if it has none and links to none. */
export function EntityCard(): JSX.Element {
  const t = useTranslate();
  const entity = stringifyEntityRef(useEntity().entity);
  return (
    <LiveSummary entity={entity} loading={null}>
      {({ total, unresolvedLinks }) =>
        (total > 0 || unresolvedLinks.length > 0) && (
          <EntityInfoCard title={t('title')}>
            <Flex direction="column" gap="2">
              <ConnectionNotice />
              <UnresolvedLinks links={unresolvedLinks} />
              {total > 0 && <Verdicts entity={entity} total={total} />}
            </Flex>
          </EntityInfoCard>
        )
      }
    </LiveSummary>
  );
}
