import type { Knex } from 'knex';

/** A moment that all replicas share, or on SQLite the last stamp. */
export type Mark =
  'last_sweep' | 'last_review' | 'last_stamp' | 'mass_removal_first_seen';

export async function getMark(db: Knex, name: Mark): Promise<number | null> {
  const row = await db('marks').where({ name }).first<{ at: string }>('at');
  return row ? Number(row.at) : null;
}

export async function setMark(db: Knex, name: Mark, at: number): Promise<void> {
  await db('marks').insert({ name, at }).onConflict('name').merge();
}

export async function clearMark(db: Knex, name: Mark): Promise<void> {
  await db('marks').where({ name }).delete();
}
