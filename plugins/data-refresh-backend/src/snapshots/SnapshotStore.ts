import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { link, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Knex } from 'knex';
import { LRUCache } from 'lru-cache';
import type { Context } from '../Context';
import { anyOf } from '../database/dialect';
import type { Row } from '../database/Table';
import type { DatasetFile } from '../engine/Engine';
import type { Scratch } from '../scratch/Scratch';
import { DAY } from '../time';
import { collectBlobs, readBlob, writeBlob } from './blobs';
import { expiredRuns } from './retention';
import { snapshotsTable, type Snapshot, type StoredDataset } from './Snapshot';

/** Keeps snapshots in the plugin's database, so that every replica can serve them. */
export class SnapshotStore {
  /** Paths of local copies, by blob. */
  private readonly cache: LRUCache<number, string>;

  constructor(
    private readonly context: Context,
    private readonly scratch: Scratch,
  ) {
    this.cache = new LRUCache({
      max: 1000,
      maxSize: 2 * context.settings.maxSnapshotSize,
      dispose: path => {
        rm(path, { force: true }).catch(error =>
          context.logger.warn('Could not delete a cached snapshot', error),
        );
      },
    });
  }

  /** Stores a run's files. No reader sees them until they are published. */
  async store(
    files: (DatasetFile & Pick<StoredDataset, 'changedAt'>)[],
    signal: AbortSignal,
  ): Promise<StoredDataset[]> {
    const stored: StoredDataset[] = [];
    for (const { name, path, ...facts } of files) {
      const blobId = await writeBlob(this.context, path, signal);
      stored.push({ dataset: name, blobId, ...facts });
    }
    return stored;
  }

  /** Attaches stored files to their run, in the transaction that finishes it. */
  async publish(
    tx: Knex.Transaction,
    run: Pick<Snapshot, 'dashboardId' | 'runId' | 'createdAt'>,
    datasets: StoredDataset[],
  ): Promise<void> {
    await tx('snapshots').insert(
      datasets.map(dataset => snapshotsTable.toRow({ ...run, ...dataset })),
    );
    await this.prune(tx, run.dashboardId);
  }

  /** Every dataset of a run; none if its snapshot is no longer kept. */
  async ofRun(db: Knex, runId: number | null): Promise<Snapshot[]> {
    const rows: Row[] = await db('snapshots').where({ run_id: runId });
    return rows.map(snapshotsTable.fromRow);
  }

  /** Those of some runs whose snapshots are still kept. */
  async keptAmong(runIds: number[]): Promise<Set<number>> {
    const { db } = this.context;
    const kept: string[] = await db('snapshots')
      .where(anyOf(db, 'run_id', runIds))
      .pluck('run_id');
    return new Set(kept.map(Number));
  }

  /** Puts a snapshot's Parquet file at `path`, which must be in the scratch folder. */
  async fetch({ blobId, bytes }: Snapshot, path: string): Promise<void> {
    // Hard links leave a reader its file even if the cache drops it meanwhile.
    const cached = this.cache.get(blobId);
    const linked =
      cached &&
      (await link(cached, path).then(
        () => true,
        () => false,
      ));
    if (linked) {
      return;
    }
    await pipeline(readBlob(this.context.db, blobId), createWriteStream(path));
    const copy = join(this.scratch.root, `${randomUUID()}.parquet`);
    await link(path, copy);
    this.cache.set(blobId, copy, { size: Math.min(bytes, this.cache.maxSize) });
  }

  /** Puts all of a run's files in a folder of the scratch folder. */
  async fetchRun(
    runId: number | null,
    directory: string,
  ): Promise<(Snapshot & { name: string; path: string })[]> {
    const local = (await this.ofRun(this.context.db, runId)).map(
      (snapshot, index) => ({
        ...snapshot,
        name: snapshot.dataset,
        path: join(directory, `snapshot-${index}.parquet`),
      }),
    );
    for (const snapshot of local) {
      await this.fetch(snapshot, snapshot.path);
    }
    return local;
  }

  /** Drops snapshots that have aged out, then the files that nothing refers to. */
  async collect(): Promise<void> {
    const { db, clock, settings } = this.context;
    const overdue: number[] = await db('snapshots')
      .groupBy('dashboard_id')
      .havingRaw('min(created_at) <= ?', [clock() - settings.keep.days * DAY])
      .havingRaw('count(distinct run_id) > ?', [settings.keep.snapshots])
      .pluck('dashboard_id');
    for (const dashboardId of overdue) {
      await this.prune(db, dashboardId);
    }
    await collectBlobs(this.context);
  }

  /** What the snapshots of some dashboards take, counting identical data once. */
  async bytesOf(dashboardIds: Knex.QueryBuilder): Promise<number> {
    const { db } = this.context;
    const files = db('snapshots')
      .whereIn('dashboard_id', dashboardIds)
      .distinct('blob_id', 'bytes');
    const [{ total }] = await db
      .from(files.as('files'))
      .sum({ total: 'bytes' });
    return Number(total ?? 0);
  }

  /** Drops all but the latest snapshot of each of some dashboards. */
  async dropUnserved(dashboardIds: Knex.QueryBuilder): Promise<void> {
    const { db } = this.context;
    await db('snapshots')
      .whereIn('dashboard_id', dashboardIds)
      .whereNotIn(
        'run_id',
        db('snapshots').groupBy('dashboard_id').max('run_id'),
      )
      .delete();
  }

  private async prune(db: Knex, dashboardId: number): Promise<void> {
    const { clock, settings } = this.context;
    const rows: Row[] = await db('snapshots')
      .where({ dashboard_id: dashboardId })
      .select('run_id', 'created_at', 'blob_id', 'bytes');
    const snapshots = rows.map(row => ({
      runId: Number(row.run_id),
      createdAt: Number(row.created_at),
      blobId: Number(row.blob_id),
      bytes: Number(row.bytes),
    }));
    const expired = expiredRuns(snapshots, settings.keep, clock());
    if (expired.length > 0) {
      await db('snapshots')
        .where(anyOf(db, 'run_id', expired))
        .delete();
    }
  }
}
