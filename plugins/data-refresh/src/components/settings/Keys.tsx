import { useApi } from '@backstage/core-plugin-api';
import { Button, Text } from '@backstage/ui';
import { RiAddLine } from '@remixicon/react';
import type {
  DashboardDetail,
  KeyPurpose,
  NewKey,
} from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { dataRefreshApiRef } from '../../api';
import { onlyChecks } from '../../format/checks';
import { AT_REST } from '../../live/pace';
import { usePolling } from '../../live/Poller';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { useAction } from '../actions/useAction';
import { Await } from '../common/Await';
import { Panel } from '../common/Panel';
import { Rows } from '../common/Rows';
import { Toolbar } from '../common/Toolbar';
import { KeyRow } from './KeyRow';
import { NewKeyDialog } from './NewKeyDialog';

function purposesOf(dashboard: DashboardDetail): KeyPurpose[] {
  if (dashboard.kind === 'pushed') {
    return ['ping', 'report', 'badge'];
  }
  return dashboard.kind === 'watched' || onlyChecks(dashboard)
    ? ['badge']
    : ['data', 'badge'];
}

function CreateButton(props: {
  entityRef: string;
  purpose: KeyPurpose;
  onMade: (made: NewKey) => void;
}): JSX.Element {
  const { entityRef, purpose } = props;
  const t = useTranslate();
  const api = useApi(dataRefreshApiRef);
  const { refresh } = usePolling();
  const { isPending, perform } = useAction(t('settings.keys.createFailed'));
  return (
    <Button
      variant="secondary"
      iconStart={<RiAddLine />}
      isPending={isPending}
      onPress={() =>
        perform(() =>
          api
            .createKey(entityRef, { purpose })
            .then(props.onMade)
            .finally(refresh),
        )
      }
    >
      {t(`settings.keys.create.${purpose}`)}
    </Button>
  );
}

/** The keys that let something outside the portal read from a dashboard or report to it. */
export function Keys(props: { dashboard: DashboardDetail }): JSX.Element {
  const { entityRef, kind } = props.dashboard;
  const t = useTranslate();
  const [made, setMade] = useState<NewKey>();
  const loaded = usePolled(
    ['keys', entityRef],
    api => api.listKeys(entityRef),
    () => AT_REST,
  );
  return (
    <Panel title={t('settings.keys.title')} note={t('settings.keys.note')}>
      <Await loaded={loaded}>
        {({ items }) =>
          items.length === 0 ? (
            <Text as="p">
              {t(
                kind === 'queried'
                  ? 'settings.keys.none'
                  : `settings.keys.noneOf.${kind}`,
              )}
            </Text>
          ) : (
            <Rows label={t('settings.keys.title')}>
              {items.map(item => (
                <KeyRow key={item.id} entityRef={entityRef} item={item} />
              ))}
            </Rows>
          )
        }
      </Await>
      <Toolbar>
        {purposesOf(props.dashboard).map(purpose => (
          <CreateButton
            key={purpose}
            entityRef={entityRef}
            purpose={purpose}
            onMade={setMade}
          />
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
