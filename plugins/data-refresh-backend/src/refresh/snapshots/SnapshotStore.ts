import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { link, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Knex } from 'knex';
import { chunk, groupBy } from 'lodash';
import { LRUCache } from 'lru-cache';
import type { Context } from '../../platform/Context';
import { insertRows } from '../../platform/database/bulk';
import { anyOf } from '../../platform/database/dialect';
import { BATCH_SIZE } from '../../platform/database/inBatches';
import type { Row } from '../../platform/database/Table';
import type { DatasetFile } from '../../query/engine/Engine';
import type { Scratch } from '../../platform/Scratch';
import { DAY } from '../../platform/time';
import { collectBlobs, readBlob } from './blobs';
import { BlobWriter } from './BlobWriter';
import { expiredRuns } from './retention';
import { snapshotsTable, type Snapshot, type StoredDataset } from './Snapshot';

/** Keeps snapshots in the plugin's database, so that every replica can serve them. */
export class SnapshotStore {
  /** Paths of local copies, by blob. */
  private readonly cache: LRUCache<number, string>;

  private readonly blobs: BlobWriter;

  constructor(
    private readonly context: Context,
    private readonly scratch: Scratch,
  ) {
    this.blobs = new BlobWriter(context);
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
      const blobId = await this.blobs.write(path, facts.bytes, signal);
      stored.push({ dataset: name, blobId, ...facts });
    }
    return stored;
  }

  /** Attaches stored files to their runs, in the transaction that finishes them. */
  async publish(tx: Knex.Transaction, snapshots: Snapshot[]): Promise<void> {
    if (snapshots.length > 0) {
      await insertRows(tx, 'snapshots', snapshots.map(snapshotsTable.toRow), [
        'run_id',
      ]);
      await this.prune(
        tx,
        snapshots.map(({ dashboardId }) => dashboardId),
      );
    }
  }

  /** Every dataset of a run; none if its snapshot is no longer kept. */
  ofRun(db: Knex, runId: number | null): Promise<Snapshot[]> {
    return this.ofRuns(db, [runId]);
  }

  async ofRuns(db: Knex, runIds: (number | null)[]): Promise<Snapshot[]> {
    const ids = runIds.filter(id => id !== null);
    const rows: Row[] = ids.length
      ? await db('snapshots').where(anyOf(db, 'run_id', ids))
      : [];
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
    for (const dashboardIds of chunk(overdue, BATCH_SIZE)) {
      await this.prune(db, dashboardIds);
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

  private async prune(db: Knex, dashboardIds: number[]): Promise<void> {
    const { clock, settings } = this.context;
    const rows: Row[] = await db('snapshots')
      .where(anyOf(db, 'dashboard_id', dashboardIds))
      .select('dashboard_id', 'run_id', 'created_at', 'blob_id', 'bytes');
    const snapshots = rows.map(row => ({
      dashboardId: row.dashboard_id,
      runId: Number(row.run_id),
      createdAt: Number(row.created_at),
      blobId: Number(row.blob_id),
      bytes: Number(row.bytes),
    }));
    const expired = Object.values(groupBy(snapshots, 'dashboardId')).flatMap(
      own => expiredRuns(own, settings.keep, clock()),
    );
    if (expired.length > 0) {
      await db('snapshots')
        .where(anyOf(db, 'run_id', expired))
        .delete();
    }
  }
}
