import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { MINUTE } from '../../platform/time';
import type { Engine, RefreshResult } from './Engine';

const TIMEOUT = MINUTE;

/** Runs queries that someone is waiting for. `parent` is a scratch folder. */
export async function ask(
  engine: Engine,
  parent: string,
  request: Pick<
    Parameters<Engine['refresh']>[0],
    'source' | 'datasets' | 'sampleRows'
  >,
  {
    timeoutMs = TIMEOUT,
    stopped,
  }: { timeoutMs?: number; stopped?: AbortSignal } = {},
): Promise<RefreshResult> {
  const timedOut = AbortSignal.timeout(timeoutMs);
  let connected = false;
  const directory = await mkdtemp(join(parent, 'ask-'));
  return engine
    .refresh({
      ...request,
      directory,
      interactive: true,
      timeoutMs,
      signal: stopped ? AbortSignal.any([timedOut, stopped]) : timedOut,
      onProgress(progress) {
        connected ||= progress.type === 'stream';
      },
    })
    .catch(error =>
      timedOut.aborted
        ? {
            ok: false,
            failure: {
              class: connected ? 'run_timeout' : 'connection_timeout',
            },
          }
        : Promise.reject(error),
    );
}
