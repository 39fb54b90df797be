import { createHash, randomUUID } from 'node:crypto';
import { open } from 'node:fs/promises';
import type { Knex } from 'knex';
import { chunk, range, times } from 'lodash';
import type { Context } from '../../platform/Context';
import { batched } from '../../platform/database/batched';
import { isPostgres } from '../../platform/database/clauses';
import { keepTrying } from '../../platform/database/keepTrying';
import {
  isDatabaseFull,
  requireRoom,
  requireWritable,
} from '../../platform/database/space';
import {
  blobsTable,
  deleteBlobs,
  hashChunks,
  insertChunks,
  sha256,
  STORED_COPY_DIFFERS,
  reuseBlobs,
  vacuumChunks,
  type Blob,
  type Chunk,
} from './blobs';
import type { ObjectStorage } from './ObjectStorage';
import type { LocalFile } from './Snapshot';

// Files move in chunks, since one large value would stall or kill the backend.
const CHUNK_SIZE = 1024 * 1024;
/** A database writes each page to its log too, which grows by this much at a time. */
const LOG_SEGMENT = 16 * CHUNK_SIZE;
/** Testing PostgreSQL's disk costs as much as writing to it, so it is tested for this many chunks at a time. */
const CHUNKS_A_TEST = 32;
/** While one chunk waits for the disk, another is on its way. */
const WRITERS = 3;

function positionsOf({ bytes }: LocalFile): number[] {
  return range(Math.ceil(bytes / CHUNK_SIZE));
}

/** Reads the chunks at some positions into one buffer, since many large ones make V8 pause the portal to collect them. */
async function* chunksOf(
  { path, bytes }: LocalFile,
  positions: Iterable<number>,
  signal: AbortSignal,
): AsyncIterable<Omit<Chunk, 'blobId'>> {
  const buffer = Buffer.allocUnsafe(Math.min(bytes, CHUNK_SIZE));
  const file = await open(path);
  try {
    for (const position of positions) {
      signal.throwIfAborted();
      const start = position * CHUNK_SIZE;
      const { bytesRead } = await file.read(buffer, 0, buffer.length, start);
      yield { position, data: buffer.subarray(0, bytesRead) };
    }
  } finally {
    await file.close();
  }
}

/**
 * Rejects before a file can fill the disk. Deleting needs room too, and
 * PostgreSQL shuts down when its log has none.
 */
async function requireRoomFrom(
  db: Knex,
  { bytes }: LocalFile,
  position: number,
): Promise<void> {
  const left = bytes - position * CHUNK_SIZE;
  if (!isPostgres(db)) {
    await requireRoom(db, left + Math.min(bytes, LOG_SEGMENT));
  } else if (bytes > CHUNK_SIZE) {
    const next = Math.min(left, CHUNKS_A_TEST * CHUNK_SIZE);
    await requireRoom(db, 2 * next + LOG_SEGMENT);
  }
}

/** Stores files that are on disk, before their runs finish. */
export class BlobWriter {
  constructor(
    private readonly context: Context,
    private readonly objects?: ObjectStorage,
  ) {}

  /** Stores all of a run's files or none, and gives their blobs. */
  async write(files: LocalFile[], signal: AbortSignal): Promise<number[]> {
    // The new blobs, by hash. No other run can use one until its hash is stored.
    const created = new Map<string, number>();
    const ids: number[] = [];
    try {
      for (const file of files) {
        ids.push(await this.store(file, created, signal));
      }
    } catch (error) {
      // Object storage may be down, or still finishing an upload. Its files are collected later.
      if (!this.objects) {
        await this.discard([...created.values()], error, signal);
      }
      throw error;
    }
    await Promise.all(
      [...created].map(([hash, id]) => this.label({ id, hash })),
    );
    return ids;
  }

  /** Stores a file, unless its content is stored already, and verifies the stored copy. */
  private async store(
    file: LocalFile,
    created: Map<string, number>,
    signal: AbortSignal,
  ): Promise<number> {
    const { objects } = this;
    const whole = createHash('sha256');
    const parts: string[] = [];
    for await (const { data } of chunksOf(file, positionsOf(file), signal)) {
      whole.update(data);
      parts.push(sha256(data));
    }
    const hash = whole.digest('hex');

    if (created.has(hash)) {
      return created.get(hash)!;
    }
    const existing = await this.reuseBlob(hash);
    if (objects) {
      // The key is recorded first, so that no file is ever left without a row.
      const { id, storeKey } =
        existing ?? (await this.create(`${randomUUID()}.parquet`));
      if (!existing) {
        created.set(hash, id);
      }
      // Writing over a lost or damaged copy repairs the earlier snapshots too.
      if (!existing || !(await objects.holds(storeKey!, file, hash, signal))) {
        await objects.write(storeKey!, file, hash, signal);
      }
      return id;
    }
    if (existing) {
      if (await this.holds(existing.id, parts)) {
        return existing.id;
      }
      // A damaged copy must not spoil every later run that has the same data.
      await this.label({ id: existing.id, hash: null });
    }

    const { id } = await this.create(null);
    created.set(hash, id);
    for (const positions of chunk(positionsOf(file), CHUNKS_A_TEST)) {
      await requireRoomFrom(this.context.db, file, positions[0]);
      const queue = positions.values();
      // Every writer must have stopped before a failed file is deleted.
      const ends = await Promise.allSettled(
        times(Math.min(WRITERS, positions.length), async () => {
          for await (const each of chunksOf(file, queue, signal)) {
            await this.put({ ...each, blobId: id }, parts[each.position]);
          }
        }),
      );
      const failure = ends.find(end => end.status === 'rejected');
      if (failure) {
        throw failure.reason;
      }
    }
    return id;
  }

  private async put(written: Chunk, hash: string): Promise<void> {
    const { db } = this.context;
    await insertChunks(db, [written]);
    const [stored] = await hashChunks(db, [written]);
    if (stored !== hash) {
      throw new Error(STORED_COPY_DIFFERS);
    }
  }

  /** Frees the space of a failed run at once, since every other write may be waiting for it. */
  private discard(
    ids: number[],
    cause: unknown,
    signal: AbortSignal,
  ): Promise<void> {
    const { context } = this;
    return keepTrying(
      context,
      "delete a failed run's data",
      signal,
      async () => {
        await deleteBlobs(context.db, ids);
        if (isPostgres(context.db) && isDatabaseFull(cause)) {
          await vacuumChunks(context.db);
          // A vacuum keeps the rows that an older transaction may see, and must then be repeated.
          await requireWritable(context.db);
        }
      },
    );
  }

  private async holds(id: number, parts: string[]): Promise<boolean> {
    for (const [position, part] of parts.entries()) {
      const [stored] = await hashChunks(this.context.db, [
        { blobId: id, position },
      ]);
      if (stored !== part) {
        return false;
      }
    }
    return true;
  }

  /** Finds the same content in the place where new files go. */
  private readonly reuseBlob = batched(async (hashes: string[]) => {
    const { db, clock } = this.context;
    const place = this.objects ? 'objects' : 'database';
    const found = await reuseBlobs(db, hashes, place, clock());
    const byHash = new Map(found.map(blob => [blob.hash, blob]));
    return hashes.map(hash => byHash.get(hash));
  });

  private readonly create = batched<
    string | null,
    Pick<Blob, 'id' | 'storeKey'>
  >(keys => {
    const { db, clock } = this.context;
    const blobs = keys.map(storeKey => ({ storeKey, usedAt: clock() }));
    return blobsTable.insert(db, blobs, 'id', 'storeKey');
  });

  private readonly label = batched<{ id: number; hash: string | null }, void>(
    blobs => {
      const { db, clock } = this.context;
      const used = blobs.map(blob => ({ ...blob, usedAt: clock() }));
      return blobsTable.updateEach(db, 'id', used);
    },
  );
}
