import type { Knex } from 'knex';

export function isPostgres(db: Knex): boolean {
  return db.client.dialect === 'postgresql';
}

/** `column in (values)` as one parameter, so that the list can be any length. */
export function anyOf(
  db: Knex,
  column: string,
  values: readonly (string | number)[],
): Knex.Raw {
  return isPostgres(db)
    ? db.raw('?? = any(?)', [column, values as string[]])
    : db.raw('?? in (select value from json_each(?))', [
        column,
        JSON.stringify(values),
      ]);
}
