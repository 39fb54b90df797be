import type { Knex } from 'knex';
import { map, partition } from 'lodash';
import {
  blobsTable,
  hashChunks,
  insertChunks,
  sha256,
  STORED_COPY_DIFFERS,
  reuseBlobs,
  type Blob,
} from './blobs';

type Labelled = Pick<Blob, 'id' | 'hash'>;

/** Splits blobs of one chunk into those that hold what their hash says, and the rest. */
async function verify(db: Knex, blobs: Labelled[]): Promise<Labelled[][]> {
  const stored = await hashChunks(
    db,
    blobs.map(({ id }) => ({ blobId: id, position: 0 })),
  );
  return partition(blobs, blob => blob.hash === stored[blobs.indexOf(blob)]);
}

/**
 * Stores small files in the transaction that publishes them, unless their content
 * is stored already, and verifies each stored copy. Gives their blobs.
 */
export async function storeContents(
  tx: Knex.Transaction,
  contents: Buffer[],
  now: number,
): Promise<Map<Buffer, number>> {
  const hashes = contents.map(sha256);
  const missing = new Map(hashes.map((hash, at) => [hash, contents[at]]));
  const [intact, damaged] = await verify(
    tx,
    await reuseBlobs(tx, hashes, 'database', now),
  );
  intact.forEach(({ hash }) => missing.delete(hash!));
  // A damaged copy must not spoil every later run that has the same data.
  await blobsTable.updateEach(
    tx,
    'id',
    damaged.map(({ id }) => ({ id, hash: null })),
  );

  const added = await blobsTable.insert(
    tx,
    map([...missing.keys()], hash => ({ hash, usedAt: now })),
    'id',
    'hash',
  );
  await insertChunks(
    tx,
    added.map(({ id, hash }) => ({
      blobId: id,
      position: 0,
      data: missing.get(hash!)!,
    })),
  );
  const [, differing] = await verify(tx, added);
  if (differing.length > 0) {
    throw new Error(STORED_COPY_DIFFERS);
  }
  const ids = new Map([...intact, ...added].map(({ id, hash }) => [hash, id]));
  return new Map(contents.map((data, at) => [data, ids.get(hashes[at])!]));
}
