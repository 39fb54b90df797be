import { useApi } from '@backstage/core-plugin-api';
import { toastApiRef } from '@backstage/frontend-plugin-api';
import { Button } from '@backstage/ui';
import { RiRefreshLine } from '@remixicon/react';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { dataRefreshApiRef } from '../../api';
import { SECOND } from '../../format/time';
import { usePolling } from '../../live/Poller';
import { useTranslate } from '../../translation';
import { useAction } from './useAction';

export function canCheckStatus({ kind, can, verdict }: Dashboard): boolean {
  return kind === 'watched' && can.run && verdict !== 'invalid';
}

/** Has a watched dashboard's tool asked now, and tells what it said. */
export function CheckStatusButton({
  dashboard,
}: {
  dashboard: Dashboard;
}): JSX.Element | null {
  const t = useTranslate();
  const api = useApi(dataRefreshApiRef);
  const toasts = useApi(toastApiRef);
  const { refresh } = usePolling();
  const { isPending, perform } = useAction(t('checkStatus.failed'));
  if (!canCheckStatus(dashboard)) {
    return null;
  }

  async function check(): Promise<void> {
    const { answered, message } = await api.checkStatus(dashboard.entityRef);
    toasts.post({
      status: answered ? 'info' : 'warning',
      title: message,
      timeout: 10 * SECOND,
    });
  }

  return (
    <Button
      variant="secondary"
      iconStart={<RiRefreshLine />}
      isPending={isPending}
      onPress={() => perform(() => check().finally(refresh))}
    >
      {t('checkStatus.button')}
    </Button>
  );
}
