import { useApi } from '@backstage/core-plugin-api';
import { toastApiRef } from '@backstage/frontend-plugin-api';
import { Text } from '@backstage/ui';
import type {
  Dashboard,
  DataRefreshApi,
} from 'backstage-plugin-data-refresh-common';
import { SECOND } from '../../format/time';
import { useTranslate } from '../../translation';
import { BlockingChecks } from './BlockingChecks';
import { ConfirmDialog } from './ConfirmDialog';

export interface RunRequest {
  dashboard: Dashboard;
  waiveBlocking?: boolean;
}

/** Asks before starting a run. */
export function RunNowDialog(
  props: RunRequest & {
    onClose: () => void;
  },
): JSX.Element {
  const { dashboard, waiveBlocking, onClose } = props;
  const { entityRef, title, source } = dashboard;
  const wording = waiveBlocking ? 'publishAnyway' : 'runNow';
  const t = useTranslate();
  const toasts = useApi(toastApiRef);

  async function start(api: DataRefreshApi): Promise<void> {
    await api.startRun(entityRef, { waiveBlocking });
    const queued = t('runNow.queued', { title });
    toasts.post({ status: 'info', title: queued, timeout: 4 * SECOND });
  }

  return (
    <ConfirmDialog
      question={t(`${wording}.question`, { title })}
      confirmLabel={t(`${wording}.button`)}
      failureTitle={t('runNow.failed')}
      conflictTitle={t('runNow.conflict')}
      destructive={waiveBlocking}
      onConfirm={start}
      onClose={onClose}
    >
      <Text as="p">
        {t(
          dashboard.kind === 'queried'
            ? `${wording}.explanation`
            : 'runNow.inTool',
          { source: source ?? '' },
        )}
      </Text>
      {waiveBlocking && <BlockingChecks entityRef={entityRef} />}
    </ConfirmDialog>
  );
}
