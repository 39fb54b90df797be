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
): Promise<RefreshResult> {
  const signal = AbortSignal.timeout(TIMEOUT);
  let connected = false;
  const directory = await mkdtemp(join(parent, 'ask-'));
  return engine
    .refresh({
      ...request,
      directory,
      interactive: true,
      timeoutMs: TIMEOUT,
      signal,
      onProgress(progress) {
        connected ||= progress.type === 'stream';
      },
    })
    .catch(error =>
      signal.aborted
        ? {
            ok: false,
            failure: {
              class: connected ? 'run_timeout' : 'connection_timeout',
            },
          }
        : Promise.reject(error),
    );
}
