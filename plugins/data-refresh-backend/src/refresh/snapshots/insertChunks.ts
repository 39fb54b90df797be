import { pipeline } from 'node:stream/promises';
import type { Knex } from 'knex';
import type { Client } from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import { isPostgres } from '../../platform/database/dialect';

export type Chunk = { blob_id: number; position: number; data: Buffer };

const SIGNATURE = Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1');
const END = Buffer.from([0xff, 0xff]);

/** A row in PostgreSQL's binary format: the number of fields, then each one's length and value. */
function encode({ blob_id: id, position, data }: Chunk): Buffer[] {
  const head = Buffer.alloc(26);
  head.writeInt16BE(3, 0);
  head.writeInt32BE(8, 2);
  head.writeBigInt64BE(BigInt(id), 6);
  head.writeInt32BE(4, 14);
  head.writeInt32BE(position, 18);
  head.writeInt32BE(data.length, 22);
  return [head, data];
}

/** As a parameter `pg` would copy a chunk twice, and V8 pause the portal to collect the copies. */
export async function insertChunks(db: Knex, chunks: Chunk[]): Promise<void> {
  if (!isPostgres(db)) {
    await db('blob_chunks').insert(chunks);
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
