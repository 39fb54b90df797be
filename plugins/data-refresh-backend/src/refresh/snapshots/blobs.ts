import { createHash } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import type { Knex } from 'knex';
import { chunk, map, partition, sumBy } from 'lodash';
import type { Client } from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import type { Context } from '../../platform/Context';
import type { Row } from '../../platform/database/bulk';
import { anyOf, isPostgres } from '../../platform/database/clauses';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { MINUTE } from '../../platform/time';
import { causeOf, StorageError, type ObjectStorage } from './ObjectStorage';
import { selectSnapshots, type Snapshot } from './Snapshot';

const SIGNATURE = Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1');
const JOINED_UP_TO = 512 * 1024;
const END = Buffer.from([0xff, 0xff]);

/** A row in PostgreSQL's binary format: the number of fields, then each one's length and value. */
function encode({ blobId: id, position, data }: Chunk): Buffer[] {
  const head = Buffer.alloc(26);
  head.writeInt16BE(3, 0);
  head.writeInt32BE(8, 2);
  head.writeBigInt64BE(BigInt(id), 6);
  head.writeInt32BE(4, 14);
  head.writeInt32BE(position, 18);
  head.writeInt32BE(data.length, 22);
  return [head, data];
}

export const STORED_COPY_DIFFERS =
  'The stored copy differs from the data that was read';

export function sha256(data: Buffer): string {
  return createHash('sha256').update(data).digest('hex');
}

/** Far longer than a run goes between using a blob and publishing it. */
const ORPHANED_AFTER = 60 * MINUTE;
const DELETED_AT_ONCE = 16;

/** Parquet files, each stored once. */
export const blobsTable = new Table('blobs', {
  id: column.number,
  /** Null while the file is being written or deleted. */
  hash: column.text.orNull,
  usedAt: column.number,
  /** Its key in object storage. Null if the database holds its chunks. */
  storeKey: column.text.orNull,
});

export type Blob = RecordOf<typeof blobsTable>;

const chunksTable = new Table('blob_chunks', {
  blobId: column.number,
  position: column.number,
  data: column.bytes,
});

export type Chunk = RecordOf<typeof chunksTable>;

export type ChunkPlace = Omit<Chunk, 'data'>;

/** Finds the blobs with some hashes in one place, and keeps them from being collected. */
export async function reuseBlobs(
  db: Knex,
  hashes: string[],
  place: 'database' | 'objects',
  now: number,
): Promise<Blob[]> {
  if (hashes.length === 0) {
    return [];
  }
  // Locked in order, or two replicas that reuse the same blobs could deadlock.
  const locked = blobsTable
    .where(db, { hash: hashes })
    .whereRaw(`store_key is ${place === 'objects' ? 'not null' : 'null'}`)
    .orderBy('id')
    .forUpdate()
    .select('id');
  const rows: Row[] = await blobsTable
    .where(db)
    .whereIn('id', locked)
    .update({ used_at: now })
    .returning('*');
  return rows.map(blobsTable.fromRow);
}

/** PostgreSQL reads and hashes a chunk itself, which spares sending it back. */
export async function hashChunks(
  db: Knex,
  places: ChunkPlace[],
): Promise<(string | undefined)[]> {
  if (places.length === 0) {
    return [];
  }
  const onServer = isPostgres(db);
  const query = chunksTable
    .where(db)
    .select(
      'blob_id',
      'position',
      db.raw(onServer ? 'sha256(data) as data' : 'data'),
    );
  for (const [position, own] of Map.groupBy(places, each => each.position)) {
    query.orWhere(both =>
      both.where({ position }).where(anyOf(db, 'blob_id', map(own, 'blobId'))),
    );
  }
  const rows: Row[] = await query;
  const hashes = new Map(
    rows
      .map(chunksTable.fromRow)
      .map(({ blobId: id, position, data }) => [
        `${id} ${position}`,
        onServer ? data.toString('hex') : sha256(data),
      ]),
  );
  return places.map(place => hashes.get(`${place.blobId} ${place.position}`));
}

async function* chunksOf(db: Knex, blobId: number): AsyncGenerator<Buffer> {
  for (let position = 0; ; position++) {
    const [row] = await chunksTable.find(db, { blobId, position });
    if (!row) {
      return;
    }
    yield row.data;
    await setImmediate();
  }
}

/** A snapshot's file. It ends in an error if that is not what was stored. */
export async function* readBlob(
  db: Knex,
  objects: ObjectStorage | undefined,
  { blobId: id, bytes }: Snapshot,
): AsyncGenerator<Buffer> {
  const [blob] = await blobsTable.find(db, { id });
  const content = blob?.storeKey
    ? objects?.read(blob.storeKey, bytes)
    : chunksOf(db, id);
  if (!content) {
    throw new StorageError(
      'The snapshot is in object storage, which is turned off. Restore dataRefresh.storage, or run the refresh again.',
    );
  }
  const hash = createHash('sha256');
  for await (const data of content) {
    hash.update(data);
    yield data;
  }
  if (hash.digest('hex') !== blob?.hash) {
    throw new Error('The stored snapshot is damaged. Run the refresh again.');
  }
}

/** The size of the snapshots' files in one place, and the key of the one that was used last. */
export async function describeBlobs(
  db: Knex,
  place: 'database' | 'objects',
): Promise<{ bytes: number; newestKey?: string }> {
  const here = (query: Knex.QueryBuilder): Knex.QueryBuilder =>
    place === 'objects'
      ? query.whereNotNull('store_key')
      : query.whereNull('store_key');
  const files = selectSnapshots(db)
    .whereIn('blob_id', here(blobsTable.where(db)).select('id'))
    .distinct('blob_id', 'bytes');
  const [{ total }] = await db.from(files.as('files')).sum({ total: 'bytes' });
  const [newestKey] = await here(blobsTable.where(db))
    .whereIn('id', selectSnapshots(db).select('blob_id'))
    .orderBy('used_at', 'desc')
    .limit(1)
    .pluck('store_key');
  return { bytes: Number(total), newestKey: newestKey ?? undefined };
}

/**
 * Deletes the blobs that no snapshot has, and no run is about to publish. Object
 * storage is never listed, so what another portal keeps there is never touched.
 */
export async function collectBlobs(
  { db, clock, logger }: Context,
  objects: ObjectStorage | undefined,
): Promise<void> {
  // Taking the hash away first means that no run can start to use one.
  const rows: Row[] = await blobsTable
    .where(db)
    .where('used_at', '<', clock() - ORPHANED_AFTER)
    .whereNotExists(
      selectSnapshots(db).whereRaw('snapshots.blob_id = blobs.id'),
    )
    .update({ hash: null })
    .returning('*');
  const [outside, inside] = partition(rows.map(blobsTable.fromRow), 'storeKey');

  await deleteBlobs(db, map(inside, 'id'));
  // A row outlives its file, so whatever cannot be deleted now is tried again.
  if (objects) {
    await deleteObjects(db, objects, outside).catch(error =>
      logger.warn(
        `Could not delete old files in ${objects.location}: ${causeOf(error)}`,
      ),
    );
  }
}

async function deleteObjects(
  db: Knex,
  objects: ObjectStorage,
  blobs: Blob[],
): Promise<void> {
  for (const some of chunk(blobs, DELETED_AT_ONCE)) {
    await Promise.all(some.map(({ storeKey }) => objects.delete(storeKey!)));
    await blobsTable.where(db, { id: map(some, 'id') }).delete();
  }
}

/** Deletes blobs that have no hash, a few chunks at a time. */
export async function deleteBlobs(db: Knex, ids: number[]): Promise<void> {
  for (const id of ids) {
    const chunks = (): Knex.QueryBuilder =>
      chunksTable.where(db, { blobId: id });
    const some = chunks().select('position').limit(16);
    while ((await chunks().whereIn('position', some).delete()) > 0) {
      await setImmediate();
    }
    await blobsTable.where(db, { id }).delete();
  }
}

/** As a parameter `pg` would copy a chunk twice, and V8 pause the portal to collect the copies. */
export async function insertChunks(db: Knex, chunks: Chunk[]): Promise<void> {
  if (!isPostgres(db) || chunks.length === 0) {
    await chunksTable.insert(db, chunks);
    return;
  }
  const connection: Client = await db.client.acquireConnection();
  const parts = [SIGNATURE, ...chunks.flatMap(encode), END];
  try {
    await pipeline(
      // Each part is a write to the socket, which costs more than copying a small one.
      sumBy(parts, 'length') < JOINED_UP_TO ? [Buffer.concat(parts)] : parts,
      connection.query(
        copyFrom(
          'copy blob_chunks (blob_id, position, data) from stdin (format binary)',
        ),
      ),
    );
  } finally {
    await db.client.releaseConnection(connection);
  }
}

/** PostgreSQL gives the space of deleted rows back to its disk only in a vacuum. */
export async function vacuumChunks(db: Knex): Promise<void> {
  await db.raw('vacuum blob_chunks');
}
