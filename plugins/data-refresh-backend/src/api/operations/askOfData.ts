import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { ConflictError } from '@backstage/errors';
import { MINUTE } from '../../platform/time';
import type { Engine, RefreshResult } from '../../query/engine/Engine';
import type { QueriedSource } from '../../query/sources/Source';
import { failureOf } from '../../refresh/runs/failures';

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

/** Runs the plugin's own queries over snapshots, and gives the first row of each. */
export async function askOfData(
  engine: Engine,
  parent: string,
  source: QueriedSource,
  queries: string[],
): Promise<Record<string, unknown>[]> {
  const datasets = queries.map((sql, index) => ({
    name: `query-${index}`,
    sql,
  }));
  const result = await ask(engine, parent, { source, datasets, sampleRows: 1 });
  if (!result.ok) {
    const { reason } = failureOf(result.failure.class, { source: source.name });
    throw new ConflictError(
      `The snapshot could not be examined. ${result.failure.detail ?? reason}`,
    );
  }
  return result.datasets.map(({ sample = [] }) => sample[0]);
}
