import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { link, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { BlobStore } from 'backstage-plugin-data-refresh-node';
import type { Knex } from 'knex';
import { chunk, groupBy, map } from 'lodash';
import { LRUCache } from 'lru-cache';
import type { Context } from '../../platform/Context';
import { BATCH_SIZE } from '../../platform/database/inBatches';
import type { Scratch } from '../../platform/Scratch';
import { DAY } from '../../platform/time';
import type { DatasetFile } from '../../query/engine/Engine';
import { collectBlobs, readBlob } from './blobs';
import { BlobWriter } from './BlobWriter';
import { ObjectStorage } from './ObjectStorage';
import { expiredRuns } from './retention';
import {
  getSnapshots,
  selectSnapshots,
  snapshotsTable,
  type ReadyDataset,
  type Snapshot,
  type StoredDataset,
} from './Snapshot';
import { storeContents } from './storeContents';

/** Well within the room that `requireWritable` makes sure of. */
const INLINE_BYTES = 64 * 1024;

/** Keeps snapshots in the plugin's database or in object storage, so that every replica can serve them. */
export class SnapshotStore {
  /** Where new files go, if not into the database. */
  readonly objects?: ObjectStorage;

  /** Paths of local copies, by blob. */
  private readonly cache: LRUCache<number, string>;

  private readonly blobs: BlobWriter;

  constructor(
    private readonly context: Context,
    private readonly scratch: Scratch,
    blobStore?: BlobStore,
  ) {
    this.objects = blobStore && new ObjectStorage(blobStore, context.logger);
    this.blobs = new BlobWriter(context, this.objects);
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

  /** How much of a run's data may wait in memory, to be stored when it is published. */
  get inlineBytes(): number {
    return this.objects ? 0 : INLINE_BYTES;
  }

  /** Stores those of a run's files that are on disk. No reader sees them until they are published. */
  async store(
    files: (DatasetFile & Pick<StoredDataset, 'changedAt'>)[],
    signal: AbortSignal,
  ): Promise<ReadyDataset[]> {
    const onDisk = files.filter(file => !file.content);
    const blobIds = await this.blobs.write(onDisk, signal);
    return files.map(({ name, path: _, content, ...facts }) => ({
      dataset: name,
      blob: content ? Buffer.from(content, 'base64') : blobIds.shift()!,
      ...facts,
    }));
  }

  /** Attaches files to their runs, in the transaction that finishes them. */
  async publish(
    tx: Knex.Transaction,
    snapshots: (ReadyDataset & Omit<Snapshot, 'blobId'>)[],
  ): Promise<void> {
    if (snapshots.length > 0) {
      const contents = map(snapshots, 'blob').filter(Buffer.isBuffer);
      const blobIds = await storeContents(tx, contents, this.context.clock());
      await snapshotsTable.insert(
        tx,
        snapshots.map(({ blob, ...snapshot }) => ({
          ...snapshot,
          blobId: Buffer.isBuffer(blob) ? blobIds.get(blob) : blob,
        })),
      );
      await this.prune(
        tx,
        snapshots.map(({ dashboardId }) => dashboardId),
      );
    }
  }

  /** Puts a snapshot's Parquet file at `path`, which must be in the scratch folder. */
  async fetch(snapshot: Snapshot, path: string): Promise<void> {
    const { blobId, bytes } = snapshot;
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
    await pipeline(
      readBlob(this.context.db, this.objects, snapshot),
      createWriteStream(path),
    );
    const copy = join(this.scratch.root, `${randomUUID()}.parquet`);
    await link(path, copy);
    this.cache.set(blobId, copy, { size: Math.min(bytes, this.cache.maxSize) });
  }

  /** Puts all of a run's files in a folder of the scratch folder. */
  async fetchRun(
    runId: number | null,
    directory: string,
  ): Promise<(Snapshot & { name: string; path: string })[]> {
    const local = (await getSnapshots(this.context.db, [runId])).map(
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
    const overdue: number[] = await selectSnapshots(db)
      .groupBy('dashboard_id')
      .havingRaw('min(created_at) <= ?', [clock() - settings.keep.days * DAY])
      .havingRaw('count(distinct run_id) > ?', [settings.keep.snapshots])
      .pluck('dashboard_id');
    for (const dashboardIds of chunk(overdue, BATCH_SIZE)) {
      await this.prune(db, dashboardIds);
    }
    await collectBlobs(this.context, this.objects);
  }

  private async prune(db: Knex, dashboardIds: number[]): Promise<void> {
    const { clock, settings } = this.context;
    const snapshots = await snapshotsTable.find(
      db,
      { dashboardId: dashboardIds },
      'dashboardId',
      'runId',
      'createdAt',
      'blobId',
      'bytes',
    );
    const expired = Object.values(groupBy(snapshots, 'dashboardId')).flatMap(
      own => expiredRuns(own, settings.keep, clock()),
    );
    if (expired.length > 0) {
      await snapshotsTable.where(db, { runId: expired }).delete();
    }
  }
}
