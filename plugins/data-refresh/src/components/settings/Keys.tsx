import { Text } from '@backstage/ui';
import { RiAddLine } from '@remixicon/react';
import type {
  DashboardDetail,
  KeyPurpose,
  NewKey,
} from 'backstage-plugin-data-refresh-common/internal';
import { useState } from 'react';
import { onlyChecks } from '../../format/checks';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { ActionButton } from '../actions/ActionButton';
import { Await } from '../common/loading/Await';
import { Panel } from '../common/layout/Panel';
import { DividedList } from '../common/lists/DividedList';
import { Toolbar } from '../common/layout/Toolbar';
import { KeyRow } from './KeyRow';
import { NewKeyDialog } from './NewKeyDialog';

/** What a project discovered hears from its project, and what follows its tables has no runs to report. */
function isReportedByKey({
  kind,
  project,
  deadline,
}: DashboardDetail): boolean {
  return kind === 'pushed' && !project && deadline !== 'upstream';
}

function purposesOf(dashboard: DashboardDetail): KeyPurpose[] {
  if (isReportedByKey(dashboard)) {
    return ['ping', 'report', 'status', 'badge'];
  }
  return dashboard.kind !== 'queried' || onlyChecks(dashboard)
    ? ['status', 'badge']
    : ['data', 'status', 'badge'];
}

/** The keys that let something outside the portal read from a dashboard or report to it. */
export function Keys(props: { dashboard: DashboardDetail }): JSX.Element {
  const { entityRef, kind } = props.dashboard;
  const t = useTranslate();
  const [made, setMade] = useState<NewKey>();
  const loaded = usePolled(['keys', entityRef], api => api.listKeys(entityRef));
  return (
    <Panel title={t('settings.keys.title')} note={t('settings.keys.note')}>
      <Await loaded={loaded}>
        {({ items }) =>
          items.length === 0 ? (
            <Text as="p">
              {t(
                kind === 'queried'
                  ? 'settings.keys.none'
                  : `settings.keys.noneOf.${isReportedByKey(props.dashboard) ? 'pushed' : 'watched'}`,
              )}
            </Text>
          ) : (
            <DividedList label={t('settings.keys.title')}>
              {items.map(item => (
                <KeyRow
                  key={item.id}
                  item={item}
                  purpose={t(`settings.keys.purpose.${item.purpose}`)}
                  onRevoke={api => api.revokeKey(entityRef, item.id)}
                />
              ))}
            </DividedList>
          )
        }
      </Await>
      <Toolbar>
        {purposesOf(props.dashboard).map(purpose => (
          <ActionButton
            key={purpose}
            variant="secondary"
            iconStart={<RiAddLine />}
            action={api => api.createKey(entityRef, { purpose }).then(setMade)}
            failureTitle={t('settings.keys.createFailed')}
          >
            {t(`settings.keys.create.${purpose}`)}
          </ActionButton>
        ))}
      </Toolbar>
      {made && (
        <NewKeyDialog
          entityRef={entityRef}
          made={made}
          onClose={() => setMade(undefined)}
        />
      )}
    </Panel>
  );
}
