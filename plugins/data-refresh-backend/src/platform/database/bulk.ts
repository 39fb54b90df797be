import type { Knex } from 'knex';
import { chunk, groupBy, omit } from 'lodash';
import { isPostgres } from './clauses';
import { BATCH_SIZE } from './inBatches';

/** A row as knex gives it. */
export type Row = Record<string, unknown>;

// On PostgreSQL many rows travel as one JSON value. As thousands of parameters
// they would take knex longer to bind than the server takes to store them.
const GIVEN = 'json_populate_recordset(null::??, ?) as given';

/** Inserts rows that have the same columns, and gives the columns asked for of each. */
export async function insertRows(
  db: Knex,
  table: string,
  rows: Row[],
  returning: string[],
): Promise<Row[]> {
  const inserted: Row[] = [];
  for (const batch of chunk(rows, BATCH_SIZE)) {
    const columns = Object.keys(batch[0]);
    const query = db(table).insert(
      isPostgres(db)
        ? db.raw(`(??) select ?? from ${GIVEN}`, [
            columns,
            columns,
            table,
            JSON.stringify(batch),
          ])
        : batch,
    );
    inserted.push(
      ...(returning.length > 0
        ? await query.returning(returning)
        : await query.then(() => [])),
    );
  }
  return inserted;
}

/** Inserts rows, or sets the columns that they have in those stored under the same `keys`. */
export async function upsertRows(
  db: Knex,
  table: string,
  keys: string[],
  rows: Row[],
): Promise<void> {
  for (const alike of byShape(rows)) {
    const columns = Object.keys(alike[0]);
    for (const batch of chunk(alike, BATCH_SIZE)) {
      await (isPostgres(db)
        ? db.raw(
            `insert into ?? (??) select ?? from ${GIVEN} on conflict (??) do update set (??) = row(??)`,
            [
              table,
              columns,
              columns,
              table,
              JSON.stringify(batch),
              keys,
              columns,
              columns.map(column => `excluded.${column}`),
            ],
          )
        : db(table).insert(batch).onConflict(keys).merge());
    }
  }
}

function byShape(rows: Row[]): Row[][] {
  return Object.values(groupBy(rows, row => Object.keys(row).join()));
}

/** Sets the columns that each row has, in the stored row with the same `key`. */
export async function updateRows(
  db: Knex,
  table: string,
  key: string,
  rows: Row[],
): Promise<void> {
  if (!isPostgres(db)) {
    for (const row of rows) {
      await db(table)
        .where({ [key]: row[key] })
        .update(omit(row, key));
    }
    return;
  }
  for (const alike of byShape(rows)) {
    const columns = Object.keys(alike[0]).filter(column => column !== key);
    await db.raw(
      `update ?? as stored set (??) = row(??) from ${GIVEN}
       where stored.?? = given.?? and stored.?? = any(?)`,
      [
        table,
        columns,
        columns.map(column => `given.${column}`),
        table,
        JSON.stringify(alike),
        key,
        key,
        // The planner cannot count JSON, and this keeps it to the index.
        key,
        alike.map(row => row[key]) as number[],
      ],
    );
  }
}
