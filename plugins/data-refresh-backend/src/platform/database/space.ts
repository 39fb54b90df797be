import { statfs } from 'node:fs/promises';
import { assertError, isError } from '@backstage/errors';
import type { Knex } from 'knex';
import { isPostgres } from './clauses';
import { sendTogether } from './transaction';

/** Enough for the rows of a run and its alerts. */
const LEAST_ROOM = 128 * 1024;
const OVER_TEMP_FILE_LIMIT = '53400';

class DatabaseFullError extends Error {
  readonly code = 'SQLITE_FULL';
}

export function isDatabaseFull(error: unknown): boolean {
  return isError(error) && ['53100', 'SQLITE_FULL'].includes(`${error.code}`);
}

async function roomInSqlite(db: Knex): Promise<number> {
  const [{ file, unused, allowed }] = await db.raw<
    { file: string; unused: number; allowed: number }[]
  >(
    `select file, page_size * freelist_count as unused,
       page_size * (max_page_count - page_count) as allowed
     from pragma_database_list, pragma_page_size, pragma_page_count,
       pragma_freelist_count, pragma_max_page_count
     where name = 'main'`,
  );
  const disk = file ? await statfs(file) : undefined;
  return unused + Math.min(allowed, disk ? disk.bavail * disk.bsize : Infinity);
}

/** PostgreSQL does not tell its free space, so this has it write a temporary file of that size. */
async function tryRoomInPostgres(db: Knex, bytes: number): Promise<void> {
  try {
    await sendTogether(
      db,
      "set local work_mem = '64kB'",
      `with filler as materialized (
         select repeat('x', 8192) from generate_series(1, ${Math.ceil(bytes / 8192)})
       ) select count(*) from filler`,
    );
  } catch (error) {
    assertError(error);
    // An administrator's limit on temporary files says nothing about the disk.
    if (error.code !== OVER_TEMP_FILE_LIMIT) {
      throw error;
    }
  }
}

/** Rejects if the database cannot take that many more bytes. */
export async function requireRoom(db: Knex, bytes: number): Promise<void> {
  if (isPostgres(db)) {
    await tryRoomInPostgres(db, bytes);
  } else if ((await roomInSqlite(db)) < bytes) {
    throw new DatabaseFullError('The database or its disk is full');
  }
}

/** Rejects if the database is down, read-only or full. */
export async function requireWritable(db: Knex): Promise<void> {
  // A write that changes nothing. It needs no room, so a full database may take it.
  await db.raw(
    isPostgres(db)
      ? 'delete from marks where false'
      : 'pragma user_version = 0',
  );
  await requireRoom(db, LEAST_ROOM);
}
