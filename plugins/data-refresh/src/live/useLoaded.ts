import { useApi } from '@backstage/core-plugin-api';
import type { DataRefreshApi } from 'backstage-plugin-data-refresh-common';
import useSWR from 'swr';
import { dataRefreshApiRef } from '../api';
import { statusOf } from '../format/errors';
import { MINUTE, SECOND } from '../format/time';
import { useTranslate } from '../translation';

export const REQUEST_TIMEOUT = 10 * SECOND;

/** A large snapshot may first have to be fetched into the backend's cache. */
export const SNAPSHOT_TIMEOUT = 2 * MINUTE;

interface Answer<T> {
  value: T;
  /** By the browser's clock. */
  receivedAt: number;
}

export interface Loaded<T> {
  /** The latest answer. It outlives an outage, but not a refusal. */
  answer?: Answer<T>;
  error?: unknown;
  /** The answer is for the previous key, and the one for this key is on its way. */
  isPrevious: boolean;
  retry(): void;
}

async function withinTime<T>(
  request: Promise<T>,
  timeout: number,
  message: string,
): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(message)), timeout);
  });
  return Promise.race([request, late]).finally(() => clearTimeout(timer));
}

/** Asks the backend once for each `key`. A request that hangs counts as failed. */
export function useLoaded<T>(
  key: unknown[],
  load: (api: DataRefreshApi) => Promise<T>,
  timeout: number = REQUEST_TIMEOUT,
): Loaded<T> {
  const api = useApi(dataRefreshApiRef);
  const t = useTranslate();
  const id = JSON.stringify(key);
  const { data, error, mutate } = useSWR(key, async () => {
    const late = t('connection.timedOut');
    const value = await withinTime(load(api), timeout, late);
    return { id, value, receivedAt: Date.now() };
  });

  const isPrevious = data !== undefined && data.id !== id;
  const refused = (statusOf(error) ?? 500) < 500;
  return {
    answer: refused || (error && isPrevious) ? undefined : data,
    error,
    isPrevious,
    retry: () => void mutate(),
  };
}
