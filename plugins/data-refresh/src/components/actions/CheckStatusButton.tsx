import { useApi } from '@backstage/core-plugin-api';
import { toastApiRef } from '@backstage/frontend-plugin-api';
import { RiRefreshLine } from '@remixicon/react';
import type {
  Dashboard,
  DataRefreshApi,
} from 'backstage-plugin-data-refresh-common';
import { SECOND } from '../../format/time';
import { useTranslate } from '../../translation';
import { ActionButton } from './ActionButton';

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
  const toasts = useApi(toastApiRef);
  if (!canCheckStatus(dashboard)) {
    return null;
  }

  async function check(api: DataRefreshApi): Promise<void> {
    const { answered, message } = await api.checkStatus(dashboard.entityRef);
    toasts.post({
      status: answered ? 'info' : 'warning',
      title: message,
      timeout: 10 * SECOND,
    });
  }

  return (
    <ActionButton
      variant="secondary"
      iconStart={<RiRefreshLine />}
      action={check}
      failureTitle={t('checkStatus.failed')}
    >
      {t('checkStatus.button')}
    </ActionButton>
  );
}
