import { createHash } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import type { Knex } from 'knex';
import { map } from 'lodash';
import type { Client } from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import type { Context } from '../../platform/Context';
import { isPostgres } from '../../platform/database/clauses';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { MINUTE } from '../../platform/time';
import { selectSnapshots } from './Snapshot';

const SIGNATURE = Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1');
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

/** Far longer than a run goes between using a blob and publishing it. */
const ORPHANED_AFTER = 60 * MINUTE;

/** Parquet files, each stored once. */
export const blobsTable = new Table('blobs', {
  id: column.number,
  /** Null while the file is being written or deleted. */
  hash: column.text.orNull,
  usedAt: column.number,
});

export const chunksTable = new Table('blob_chunks', {
  blobId: column.number,
  position: column.number,
  data: column.bytes,
});

export type Chunk = RecordOf<typeof chunksTable>;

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

/** A blob's content. It ends in an error if that is not what was stored. */
export async function* readBlob(db: Knex, id: number): AsyncGenerator<Buffer> {
  const [blob] = await blobsTable.find(db, { id });
  const hash = createHash('sha256');
  for await (const chunk of chunksOf(db, id)) {
    hash.update(chunk);
    yield chunk;
  }
  if (hash.digest('hex') !== blob?.hash) {
    throw new Error('The stored snapshot is damaged. Run the refresh again.');
  }
}

/** Deletes the blobs that no snapshot has, and no run is about to publish. */
export async function collectBlobs({ db, clock }: Context): Promise<void> {
  // Taking the hash away first means that no run can start to use one.
  const orphans: { id: number }[] = await blobsTable
    .where(db)
    .where('used_at', '<', clock() - ORPHANED_AFTER)
    .whereNotExists(
      selectSnapshots(db).whereRaw('snapshots.blob_id = blobs.id'),
    )
    .update({ hash: null })
    .returning('id');

  await deleteBlobs(db, map(orphans, 'id'));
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
  if (!isPostgres(db)) {
    await chunksTable.insert(db, chunks);
    return;
  }
  const connection: Client = await db.client.acquireConnection();
  try {
    await pipeline(
      [SIGNATURE, ...chunks.flatMap(encode), END],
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
