import type { Knex } from 'knex';

/** Up to `limit` rows, starting below the id `before`. */
export interface Range {
  before?: number;
  limit: number;
}

export function newestFirst(
  query: Knex.QueryBuilder,
  { before, limit }: Range,
): Knex.QueryBuilder {
  query.orderBy('id', 'desc').limit(limit);
  return before === undefined ? query : query.where('id', '<', before);
}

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
