import { useApi } from '@backstage/core-plugin-api';
import { Button, type ButtonProps } from '@backstage/ui';
import { RiStopLine } from '@remixicon/react';
import type { Run } from 'backstage-plugin-data-refresh-common';
import { dataRefreshApiRef } from '../../api';
import { isInFlight } from '../../format/runs';
import { usePolling } from '../../live/Poller';
import { useTranslate } from '../../translation';
import { useAction } from './useAction';

export function CancelButton(props: {
  run: Run;
  variant: ButtonProps['variant'];
}): JSX.Element | null {
  const { run, variant } = props;
  const t = useTranslate();
  const api = useApi(dataRefreshApiRef);
  const { refresh } = usePolling();
  const { isPending, perform } = useAction(t('cancel.failed'));
  if (!run.can.run || run.kind === 'pushed' || !isInFlight(run)) {
    return null;
  }
  return (
    <Button
      variant={variant}
      iconStart={<RiStopLine />}
      aria-label={t('cancel.label', {
        title: run.title,
        number: String(run.number),
      })}
      isPending={isPending}
      isDisabled={run.cancelRequested}
      onPress={() =>
        perform(async () => {
          await api.cancelRun(run.id).finally(refresh);
        })
      }
    >
      {t('cancel.button')}
    </Button>
  );
}
