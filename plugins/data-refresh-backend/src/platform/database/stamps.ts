import type { Knex } from 'knex';
import { anyOf, isPostgres } from './clauses';
import { getMark, setMark } from './marks';

// A stamp says which transaction wrote a row, so that a reader can find exactly
// the rows that it has not seen. PostgreSQL's transaction ids do that without a
// lock. SQLite has one writer at a time, so a counter does.

/** What a reader could see: every stamp below `next`, but for those still `open`. */
export interface Horizon {
  next: number;
  open: number[];
}

export async function takeStamp(tx: Knex.Transaction): Promise<number> {
  if (isPostgres(tx)) {
    return Number((await tx.raw('select txid_current() as id')).rows[0].id);
  }
  const { next } = await readHorizon(tx);
  await setMark(tx, 'last_stamp', next);
  return next;
}

export async function readHorizon(db: Knex): Promise<Horizon> {
  if (!isPostgres(db)) {
    return { next: ((await getMark(db, 'last_stamp')) ?? 0) + 1, open: [] };
  }
  const { rows } = await db.raw<{ rows: { snapshot: string }[] }>(
    'select txid_current_snapshot()::text as snapshot',
  );
  const [, next, ...open] = rows[0].snapshot.match(/\d+/g)!.map(Number);
  return { next, open };
}

/** The condition that a row was written beyond a horizon. */
export function isBeyond(db: Knex, column: string, horizon: Horizon): Knex.Raw {
  return db.raw('(?? >= ? or ?)', [
    column,
    horizon.next,
    anyOf(db, column, horizon.open),
  ]);
}
