import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { map, range, uniq } from 'lodash';
import type { Context } from '../../platform/Context';
import { batched } from '../../platform/database/batched';
import type { Row } from '../../platform/database/bulk';
import { isPostgres } from '../../platform/database/clauses';
import { blobsTable, chunksTable, insertChunks, type Chunk } from './blobs';

// Files move in chunks, since one large value would stall or kill the backend.
const CHUNK_SIZE = 1024 * 1024;

type Place = Omit<Chunk, 'data'>;

const sha256 = (data: Buffer): Buffer =>
  createHash('sha256').update(data).digest();

/** Stores files. Those of runs that end together share each step's round trip. */
export class BlobWriter {
  constructor(private readonly context: Context) {}

  /** Stores a file, unless its content is stored already, and verifies the stored copy. */
  async write(
    path: string,
    bytes: number,
    signal: AbortSignal,
  ): Promise<number> {
    const file = await open(path);
    // One buffer, since many large ones make V8 pause the portal to collect them.
    const buffer = Buffer.allocUnsafe(Math.min(bytes, CHUNK_SIZE));
    async function* chunks(): AsyncIterable<Buffer> {
      for (const start of range(0, bytes, CHUNK_SIZE)) {
        signal.throwIfAborted();
        const { bytesRead } = await file.read(buffer, 0, buffer.length, start);
        yield buffer.subarray(0, bytesRead);
      }
    }
    return this.store(chunks).finally(() => file.close());
  }

  private async store(chunks: () => AsyncIterable<Buffer>): Promise<number> {
    const whole = createHash('sha256');
    const parts: Buffer[] = [];
    for await (const data of chunks()) {
      whole.update(data);
      parts.push(sha256(data));
    }
    const hash = whole.digest('hex');

    const twin = await this.useTwin(hash);
    if (twin !== undefined) {
      if (await this.holds(twin, parts)) {
        return twin;
      }
      // A damaged copy must not spoil every later run that has the same data.
      await this.label({ id: twin, hash: null });
    }

    const id = await this.create();
    let position = 0;
    for await (const data of chunks()) {
      await this.put({ blobId: id, position: position++, data });
    }
    if (!(await this.holds(id, parts))) {
      throw new Error('The stored copy differs from the data that was read');
    }
    await this.label({ id, hash });
    return id;
  }

  private async holds(id: number, parts: Buffer[]): Promise<boolean> {
    for (const [position, part] of parts.entries()) {
      if (!(await this.hashStored({ blobId: id, position }))?.equals(part)) {
        return false;
      }
    }
    return true;
  }

  private readonly useTwin = batched(async (hashes: string[]) => {
    const { db, clock } = this.context;
    // Locked in order, or two replicas that share twins could deadlock.
    const locked = blobsTable
      .where(db, { hash: uniq(hashes) })
      .orderBy('id')
      .forUpdate()
      .select('id');
    const twins: { id: string; hash: string }[] = await blobsTable
      .where(db)
      .whereIn('id', locked)
      .update({ used_at: clock() })
      .returning(['id', 'hash']);
    const ids = new Map(twins.map(({ id, hash }) => [hash, Number(id)]));
    return hashes.map(hash => ids.get(hash));
  });

  private readonly create = batched<void, number>(async wanted => {
    const { db, clock } = this.context;
    const blobs = wanted.map(() => ({ usedAt: clock() }));
    return map(await blobsTable.insert(db, blobs, 'id'), 'id');
  });

  private readonly put = batched<Chunk, void>(chunks =>
    insertChunks(this.context.db, chunks),
  );

  /** PostgreSQL reads and hashes a chunk itself, which spares sending it back. */
  private readonly hashStored = batched(async (places: Place[]) => {
    const { db } = this.context;
    const onServer = isPostgres(db);
    const rows: Row[] = await chunksTable
      .where(db)
      .whereIn(
        ['blob_id', 'position'],
        places.map(place => [place.blobId, place.position]),
      )
      .select(
        'blob_id',
        'position',
        db.raw(onServer ? 'sha256(data) as data' : 'data'),
      );
    const hashes = new Map(
      rows
        .map(chunksTable.fromRow)
        .map(({ blobId: id, position, data }) => [
          `${id} ${position}`,
          onServer ? data : sha256(data),
        ]),
    );
    return places.map(place => hashes.get(`${place.blobId} ${place.position}`));
  });

  private readonly label = batched<{ id: number; hash: string | null }, void>(
    blobs => {
      const { db, clock } = this.context;
      const used = blobs.map(blob => ({ ...blob, usedAt: clock() }));
      return blobsTable.updateEach(db, 'id', used);
    },
  );
}
