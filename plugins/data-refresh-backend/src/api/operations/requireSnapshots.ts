import { NotFoundError } from '@backstage/errors';
import { unknownName } from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import { getSnapshots, type Snapshot } from '../../refresh/snapshots/Snapshot';

/** Every dataset of a run whose data must still be kept. */
export async function requireSnapshots(
  db: Knex,
  run: RunRecord,
): Promise<Snapshot[]> {
  const snapshots = await getSnapshots(db, [run.id]);
  if (snapshots.length === 0) {
    throw new NotFoundError(`No snapshot is kept of run ${run.number}.`);
  }
  return snapshots;
}

export function requireDataset(snapshots: Snapshot[], name: string): Snapshot {
  const snapshot = snapshots.find(({ dataset }) => dataset === name);
  if (!snapshot) {
    const names = new Set(snapshots.map(({ dataset }) => dataset));
    throw new NotFoundError(unknownName('dataset', name, [...names]));
  }
  return snapshot;
}
