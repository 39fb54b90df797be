import type { Knex } from 'knex';
import { column, Table } from './Table';

/** A moment, a count or a digest that all replicas share, or on SQLite the last stamp. */
type Mark =
  | 'catalog_digest'
  | 'entities_outdated'
  | 'history_until'
  | 'last_sweep'
  | 'last_review'
  | 'last_stamp'
  | 'mass_removal_since'
  | 'mass_removal_count';

const marksTable = new Table('marks', {
  name: column.oneOf<Mark>(),
  at: column.number,
});

export async function getMark(db: Knex, name: Mark): Promise<number | null> {
  return (await marksTable.find(db, { name }))[0]?.at ?? null;
}

/** Holds a mark until the transaction ends. It is zero if it has never been set. */
export async function lockMark(
  tx: Knex.Transaction,
  name: Mark,
): Promise<number> {
  await marksTable.where(tx).insert({ name, at: 0 }).onConflict().ignore();
  const query = marksTable.where(tx, { name }).forUpdate();
  return (await marksTable.read(query))[0].at;
}

export function setMark(db: Knex, name: Mark, at: number): Promise<void> {
  return marksTable.upsert(db, [{ name, at }], 'name');
}

export async function clearMark(db: Knex, name: Mark): Promise<void> {
  await marksTable.where(db, { name }).delete();
}
