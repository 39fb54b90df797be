import { useApi } from '@backstage/core-plugin-api';
import { toastApiRef } from '@backstage/frontend-plugin-api';
import type { DataRefreshApi } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { dataRefreshApiRef } from '../../api';
import { messageOf } from '../../format/errors';
import { usePolling } from '../../live/Poller';

/** What a control asks of the backend. */
export type Action = (api: DataRefreshApi) => Promise<unknown>;

/** Performs an action, tells of its failure in a toast, and brings the screen up to date. */
export function useAction(failureTitle: string): {
  isPending: boolean;
  perform(action: Action): Promise<void>;
} {
  const api = useApi(dataRefreshApiRef);
  const toasts = useApi(toastApiRef);
  const { refresh } = usePolling();
  const [isPending, setPending] = useState(false);
  return {
    isPending,
    async perform(action) {
      setPending(true);
      try {
        await action(api);
      } catch (error) {
        const description = messageOf(error);
        toasts.post({ status: 'danger', title: failureTitle, description });
      }
      await refresh();
      setPending(false);
    },
  };
}
