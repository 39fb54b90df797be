import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { Knex } from 'knex';
import type { Context } from '../../platform/Context';
import { MINUTE } from '../../platform/time';

/** Far longer than a run goes between using a blob and publishing it. */
const ORPHANED_AFTER = 60 * MINUTE;

async function* chunksOf(db: Knex, blobId: number): AsyncGenerator<Buffer> {
  for (let position = 0; ; position++) {
    const row = await db('blob_chunks')
      .where({ blob_id: blobId, position })
      .first<{ data: Buffer } | undefined>('data');
    if (!row) {
      return;
    }
    yield row.data;
    await setImmediate();
  }
}

/** A blob's content. It ends in an error if that is not what was stored. */
export async function* readBlob(db: Knex, id: number): AsyncGenerator<Buffer> {
  const blob = await db('blobs')
    .where({ id })
    .first<{ hash: string | null } | undefined>('hash');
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
  const orphans: { id: string }[] = await db('blobs')
    .where('used_at', '<', clock() - ORPHANED_AFTER)
    .whereNotExists(db('snapshots').whereRaw('snapshots.blob_id = blobs.id'))
    .update({ hash: null })
    .returning('id');

  for (const { id } of orphans) {
    const chunks = (): Knex.QueryBuilder =>
      db('blob_chunks').where({ blob_id: id });
    const some = chunks().select('position').limit(16);
    while ((await chunks().whereIn('position', some).delete()) > 0) {
      await setImmediate();
    }
    await db('blobs').where({ id }).delete();
  }
}
