import { useApi } from '@backstage/core-plugin-api';
import { toastApiRef } from '@backstage/frontend-plugin-api';
import { useState } from 'react';
import { messageOf } from '../../format/errors';

/** Tracks a request that a button makes, and tells of its failure in a toast. */
export function useAction(failureTitle: string): {
  isPending: boolean;
  perform(request: () => Promise<unknown>): Promise<void>;
} {
  const toasts = useApi(toastApiRef);
  const [isPending, setPending] = useState(false);
  return {
    isPending,
    async perform(request) {
      setPending(true);
      try {
        await request();
      } catch (error) {
        const description = messageOf(error);
        toasts.post({ status: 'danger', title: failureTitle, description });
      } finally {
        setPending(false);
      }
    },
  };
}
