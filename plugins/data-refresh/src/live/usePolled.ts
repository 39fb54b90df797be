import type { DataRefreshApi } from 'backstage-plugin-data-refresh-common';
import { useLayoutEffect } from 'react';
import { useSkew } from './clock';
import { AFTER_FAILURE, AT_REST } from './pace';
import { POLLED, usePolling } from './Poller';
import { useLoaded, type Loaded } from './useLoaded';

export interface Polled<T> extends Loaded<T> {
  /** When the answer came, by the server's clock. */
  seenAt: number;
}

/** Keeps an answer current. `paceOf` says how soon it may be out of date. */
export function usePolled<T>(
  key: unknown[],
  load: (api: DataRefreshApi) => Promise<T>,
  paceOf: (value: T, seenAt: number) => number = () => AT_REST,
): Polled<T> {
  const { report } = usePolling();
  const loaded = useLoaded([POLLED, ...key], load);
  const { answer } = loaded;
  const receivedAt = answer?.receivedAt;
  const seenAt = (receivedAt ?? 0) + useSkew();
  const failed = Boolean(loaded.error);
  const wanted = answer ? paceOf(answer.value, seenAt) : AT_REST;
  const pace = failed ? AFTER_FAILURE : wanted;

  // Before paint, so that an old answer is never green even for a frame.
  useLayoutEffect(
    () => report({ pace, receivedAt, failed }),
    [report, pace, receivedAt, failed],
  );
  return { ...loaded, seenAt };
}
