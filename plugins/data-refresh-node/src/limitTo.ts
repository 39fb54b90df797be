import { SourceError } from './SourceError';

/**
 * Waits for some work, but no longer than a run may. The work itself goes on.
 *
 * @public
 */
export type Limit = <T>(work: Promise<T>) => Promise<T>;

/**
 * A limit that rejects once `signal` aborts, or `timeoutMs` from now.
 *
 * @public
 */
export function limitTo(timeoutMs: number, signal?: AbortSignal): Limit {
  const endsAt = performance.now() + timeoutMs;
  return work =>
    new Promise((resolve, reject) => {
      const abort = (): void => reject(signal?.reason);
      const timer = setTimeout(
        () => reject(new SourceError('connection_timeout', 'It took too long')),
        Math.max(0, endsAt - performance.now()),
      ).unref();
      signal?.addEventListener('abort', abort);
      if (signal?.aborted) {
        abort();
      }
      work.then(resolve, reject).finally(() => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', abort);
      });
    });
}
