import { ConflictError } from '@backstage/errors';
import { ask } from '../../query/engine/ask';
import type { Engine } from '../../query/engine/Engine';
import type { QueriedSource } from '../../query/sources/Source';
import { failureOf } from '../../refresh/runs/failures';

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
