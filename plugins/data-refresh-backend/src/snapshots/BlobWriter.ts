import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { range, uniq } from 'lodash';
import type { Context } from '../Context';
import { batched } from '../database/batched';
import { updateRows } from '../database/bulk';
import { anyOf } from '../database/dialect';

// Files move in chunks, since one large value would stall or kill the backend.
const CHUNK_SIZE = 1024 * 1024;

type Place = { blob_id: number; position: number };
type Chunk = Place & { data: Buffer };

async function hashOf(
  chunks: AsyncIterable<Buffer> | Buffer[],
): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) {
    hash.update(chunk);
  }
  return hash.digest('hex');
}

/** Stores files. Those of runs that end together share each step's round trip. */
export class BlobWriter {
  constructor(private readonly context: Context) {}

  /** Stores a file, unless its content is stored already, and reads it back. */
  async write(
    path: string,
    bytes: number,
    signal: AbortSignal,
  ): Promise<number> {
    const whole = bytes <= CHUNK_SIZE && [await readFile(path, { signal })];
    const open = (): AsyncIterable<Buffer> | Buffer[] =>
      whole || createReadStream(path, { highWaterMark: CHUNK_SIZE, signal });
    const hash = await hashOf(open());
    const holdsIt = async (id: number): Promise<boolean> =>
      (await hashOf(this.readBack(id, bytes))) === hash;

    const twin = await this.useTwin(hash);
    if (twin !== undefined) {
      if (await holdsIt(twin)) {
        return twin;
      }
      // A damaged copy must not spoil every later run that has the same data.
      await this.label({ id: twin, hash: null });
    }

    const id = await this.create();
    let position = 0;
    for await (const data of open()) {
      await this.put({ blob_id: id, position: position++, data });
    }
    if (!(await holdsIt(id))) {
      throw new Error('The stored copy differs from the data that was read');
    }
    await this.label({ id, hash });
    return id;
  }

  private async *readBack(id: number, bytes: number): AsyncIterable<Buffer> {
    for (const position of range(Math.ceil(bytes / CHUNK_SIZE))) {
      yield await this.get({ blob_id: id, position });
    }
  }

  private readonly useTwin = batched(async (hashes: string[]) => {
    const { db, clock } = this.context;
    const twins: { id: string; hash: string }[] = await db('blobs')
      .where(anyOf(db, 'hash', uniq(hashes)))
      .update({ used_at: clock() })
      .returning(['id', 'hash']);
    const ids = new Map(twins.map(({ id, hash }) => [hash, Number(id)]));
    return hashes.map(hash => ids.get(hash));
  });

  private readonly create = batched<void, number>(async wanted => {
    const { db, clock } = this.context;
    const rows: { id: string }[] = await db('blobs')
      .insert(wanted.map(() => ({ used_at: clock() })))
      .returning('id');
    return rows.map(({ id }) => Number(id));
  });

  private readonly put = batched<Chunk, void>(async chunks => {
    await this.context.db('blob_chunks').insert(chunks);
    return [];
  });

  private readonly get = batched(async (places: Place[]) => {
    const chunks: Chunk[] = await this.context.db('blob_chunks').whereIn(
      ['blob_id', 'position'],
      places.map(place => [place.blob_id, place.position]),
    );
    return places.map(
      ({ blob_id: id, position }) =>
        chunks.find(
          chunk => Number(chunk.blob_id) === id && chunk.position === position,
        )?.data ?? Buffer.alloc(0),
    );
  });

  private readonly label = batched<{ id: number; hash: string | null }, void>(
    async blobs => {
      const { db, clock } = this.context;
      const rows = blobs.map(blob => ({ ...blob, used_at: clock() }));
      await updateRows(db, 'blobs', 'id', rows);
      return [];
    },
  );
}
