import { useApi } from '@backstage/core-plugin-api';
import { toastApiRef } from '@backstage/frontend-plugin-api';
import {
  Alert,
  Button,
  Dialog,
  DialogBody,
  DialogFooter,
  DialogHeader,
  Flex,
  Text,
} from '@backstage/ui';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { dataRefreshApiRef } from '../../api';
import { messageOf, statusOf } from '../../format/errors';
import { SECOND } from '../../format/time';
import { usePolling } from '../../live/Poller';
import { useTranslate } from '../../translation';
import { BlockingChecks } from './BlockingChecks';

export interface RunRequest {
  dashboard: Dashboard;
  waiveBlocking?: boolean;
}

/** Asks before starting a run, and stays open to tell of a refusal. */
export function RunNowDialog(
  props: RunRequest & {
    onClose: () => void;
  },
): JSX.Element {
  const { dashboard, waiveBlocking, onClose } = props;
  const { entityRef, title, source } = dashboard;
  const wording = waiveBlocking ? 'publishAnyway' : 'runNow';
  const t = useTranslate();
  const api = useApi(dataRefreshApiRef);
  const toasts = useApi(toastApiRef);
  const { refresh } = usePolling();
  const [isPending, setPending] = useState(false);
  const [error, setError] = useState<unknown>();
  const conflict = statusOf(error) === 409;

  async function start(): Promise<void> {
    setPending(true);
    try {
      await api.startRun(entityRef, { waiveBlocking });
      const queued = t('runNow.queued', { title });
      toasts.post({ status: 'info', title: queued, timeout: 4 * SECOND });
      onClose();
    } catch (refusal) {
      setError(refusal);
    }
    setPending(false);
    await refresh();
  }

  return (
    <Dialog isOpen onOpenChange={onClose} width={440}>
      <DialogHeader>{t(`${wording}.question`, { title })}</DialogHeader>
      <DialogBody>
        {error ? (
          <Alert
            role="alert"
            status={conflict ? 'info' : 'danger'}
            icon
            title={t(conflict ? 'runNow.conflict' : 'runNow.failed')}
            description={messageOf(error)}
          />
        ) : (
          <Flex direction="column" gap="3">
            <Text as="p">
              {t(`${wording}.explanation`, { source: source ?? '' })}
            </Text>
            {waiveBlocking && <BlockingChecks entityRef={entityRef} />}
          </Flex>
        )}
      </DialogBody>
      <DialogFooter>
        <Button variant="secondary" onPress={onClose}>
          {t('runNow.decline')}
        </Button>
        <Button
          destructive={waiveBlocking}
          isPending={isPending}
          onPress={start}
        >
          {t(error ? 'connection.retry' : `${wording}.button`)}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
