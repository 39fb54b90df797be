import { useApi } from '@backstage/core-plugin-api';
import { Button } from '@backstage/ui';
import { RiEyeLine } from '@remixicon/react';
import { dataRefreshApiRef } from '../../api';
import { usePolling } from '../../live/Poller';
import { useTranslate } from '../../translation';
import { useAction } from './useAction';

export function AcknowledgeButton(props: { entityRef: string }): JSX.Element {
  const t = useTranslate();
  const api = useApi(dataRefreshApiRef);
  const { refresh } = usePolling();
  const { isPending, perform } = useAction(t('incident.acknowledgeFailed'));
  return (
    <Button
      iconStart={<RiEyeLine />}
      isPending={isPending}
      onPress={() =>
        perform(() => api.acknowledge(props.entityRef).finally(refresh))
      }
    >
      {t('incident.acknowledge')}
    </Button>
  );
}
