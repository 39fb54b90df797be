import { useApi } from '@backstage/core-plugin-api';
import { Button } from '@backstage/ui';
import { RiShieldCheckLine } from '@remixicon/react';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { dataRefreshApiRef } from '../../api';
import { usePolling } from '../../live/Poller';
import { useTranslate } from '../../translation';
import { useAction } from './useAction';

export function RunChecksButton(props: {
  dashboard: Dashboard;
  inProgress: boolean;
}): JSX.Element | null {
  const { entityRef, can } = props.dashboard;
  const t = useTranslate();
  const api = useApi(dataRefreshApiRef);
  const { refresh } = usePolling();
  const { isPending, perform } = useAction(t('checks.runFailed'));
  if (!can.run) {
    return null;
  }
  return (
    <Button
      variant="secondary"
      iconStart={<RiShieldCheckLine />}
      isPending={isPending || props.inProgress}
      onPress={() =>
        perform(async () => {
          await api.runChecks(entityRef).finally(refresh);
        })
      }
    >
      {t('checks.run')}
    </Button>
  );
}
