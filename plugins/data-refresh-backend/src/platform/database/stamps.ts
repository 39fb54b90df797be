import type { Knex } from 'knex';
import { anyOf, isPostgres } from './clauses';
import { getMark, setMark } from './marks';
import { prepareTransaction } from './transaction';

// A stamp says which transaction wrote a row, so that a reader can find exactly
// the rows that it has not seen. PostgreSQL's transaction ids do that without a
// lock. SQLite has one writer at a time, so a counter does.

/** What a reader could see: every stamp below `next`, but for those still `open`. */
export interface Horizon {
  next: number;
  open: number[];
  /** The transaction that wrote rows without stamping them, as a restore does. */
  restoredBy?: string | null;
}

async function nextCount(db: Knex): Promise<number> {
  return ((await getMark(db, 'last_stamp')) ?? 0) + 1;
}

export async function takeStamp(tx: Knex.Transaction): Promise<number> {
  if (isPostgres(tx)) {
    return prepareTransaction(tx);
  }
  const next = await nextCount(tx);
  await setMark(tx, 'last_stamp', next);
  return next;
}

/** `table` has the stamps, in a column `stamp`. */
export async function readHorizon(db: Knex, table: string): Promise<Horizon> {
  if (!isPostgres(db)) {
    return { next: await nextCount(db), open: [] };
  }
  // A restored row keeps its stamp but has a new `xmin`. If any such row is left, the oldest is one.
  const { rows } = await db.raw<{
    rows: { snapshot: string; restorer: string | null }[];
  }>(
    `select txid_current_snapshot()::text as snapshot,
      (select nullif(xmin::text, (stamp % 4294967296)::text) from ?? order by stamp limit 1) as restorer`,
    [table],
  );
  const [, next, ...open] = rows[0].snapshot.match(/\d+/g)!.map(Number);
  return { next, open, restoredBy: rows[0].restorer };
}

/** The condition that a row was written beyond a horizon. */
export function isBeyond(db: Knex, column: string, horizon: Horizon): Knex.Raw {
  return db.raw('(?? >= ? or ?)', [
    column,
    horizon.next,
    anyOf(db, column, horizon.open),
  ]);
}

/** Whether the database has been put back to an earlier state between two horizons. */
export function isRestored(before: Horizon, after: Horizon): boolean {
  return (
    after.next < before.next ||
    (!!after.restoredBy && after.restoredBy !== before.restoredBy)
  );
}
