import type { Column } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { map } from 'lodash';
import { column, Table, type RecordOf } from '../../platform/database/Table';

/** One dataset of a good run. */
export const snapshotsTable = new Table('snapshots', {
  dashboardId: column.number,
  runId: column.number,
  createdAt: column.number,
  dataset: column.text,
  columns: column.json<Column[]>(),
  rows: column.number,
  bytes: column.number,
  /** Equal for two files with the same rows in any order. */
  fingerprint: column.text,
  /** Since when the dataset has been as it is. */
  changedAt: column.number,
  blobId: column.number,
});

export type Snapshot = RecordOf<typeof snapshotsTable>;

export interface LocalFile {
  path: string;
  bytes: number;
}

/** What a snapshot says of its dataset. */
export type StoredDataset = Omit<
  Snapshot,
  'dashboardId' | 'runId' | 'createdAt' | 'blobId'
>;

/** A dataset before it is published, with its blob, or with a small file that has yet to be stored. */
export type ReadyDataset = StoredDataset & { blob: number | Buffer };

/** Every dataset of some runs, as far as their snapshots are still kept. */
export function getSnapshots(
  db: Knex,
  runIds: (number | null)[],
): Promise<Snapshot[]> {
  return snapshotsTable.find(db, { runId: runIds });
}

/** Those of some runs whose snapshots are still kept. */
export async function keptAmong(
  db: Knex,
  runIds: number[],
): Promise<Set<number>> {
  return new Set(
    map(await snapshotsTable.find(db, { runId: runIds }, 'runId'), 'runId'),
  );
}

/** A subquery of the snapshots of all dashboards, or of those that another subquery selects. */
export function selectSnapshots(
  db: Knex,
  dashboardIds?: Knex.QueryBuilder,
): Knex.QueryBuilder {
  const query = snapshotsTable.where(db);
  return dashboardIds ? query.whereIn('dashboard_id', dashboardIds) : query;
}

/** The size of those snapshots, counting identical data once. */
export async function sumSnapshotBytes(
  db: Knex,
  dashboardIds?: Knex.QueryBuilder,
): Promise<number> {
  const files = selectSnapshots(db, dashboardIds).distinct('blob_id', 'bytes');
  const [{ total }] = await db.from(files.as('files')).sum({ total: 'bytes' });
  return Number(total);
}

/** Drops all but the latest snapshot of each of some dashboards. */
export async function dropUnserved(
  db: Knex,
  dashboardIds: Knex.QueryBuilder,
): Promise<void> {
  const latest = selectSnapshots(db).groupBy('dashboard_id').max('run_id');
  await selectSnapshots(db, dashboardIds).whereNotIn('run_id', latest).delete();
}
