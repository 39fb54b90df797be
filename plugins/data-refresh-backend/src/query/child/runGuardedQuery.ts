import { quotedString, type DuckDBConnection } from '@duckdb/node-api';
import type { DuckDbResult } from 'backstage-plugin-data-refresh-node/driver';
import { explainQueryError, missingTable } from './explainDuckDbError';
import { guardQuery } from './guardQuery';
import { measureRows } from './measureRows';
import { checkColumnNames, checkRowSize, type Rows } from './Rows';
import { storeDuckDbColumn } from './storeDuckDbColumn';

// The guard keeps queries away from a name with a dot in it.
const TABLE = '"query.result"';

/** Runs an author's SQL in DuckDB, once, and keeps its rows in a table. */
export async function runGuardedQuery(
  duckdb: DuckDBConnection,
  query: DuckDbResult,
): Promise<Rows> {
  await guardQuery(duckdb, query.sql);
  const names = await bind(duckdb, query);
  checkColumnNames(names);

  const cells = names.map((_, index) => `c${index}`);
  const created = await duckdb
    .runAndReadAll(
      `CREATE TABLE ${TABLE} AS
       FROM query(${quotedString(query.sql)}) AS result(${cells.join()})`,
    )
    .catch(error => Promise.reject(explainQueryError(error)));
  const types = (await duckdb.run(`FROM ${TABLE} LIMIT 0`)).columnTypes();
  const { mean, largest } = await measureRows(duckdb, TABLE, types);
  checkRowSize(largest);

  return {
    from: TABLE,
    columns: names.map((name, index) => ({
      name,
      ...storeDuckDbColumn(cells[index], types[index]),
    })),
    count: Number(created.value(0, 0)),
    rowBytes: mean,
    async discard() {
      await duckdb.run(`DROP TABLE ${TABLE}`);
    },
  };
}

/**
 * Resolves to the query's column names. Tables are loaded as DuckDB asks for
 * them, so an unused table cannot fail the query.
 */
async function bind(
  duckdb: DuckDBConnection,
  query: DuckDbResult,
  loaded: string[] = [],
): Promise<string[]> {
  try {
    const statement = await duckdb.prepare(query.sql);
    const names = Array.from({ length: statement.columnCount }, (_, index) =>
      statement.columnName(index),
    );
    statement.destroySync();
    return names;
  } catch (error) {
    const table = missingTable(error);
    if (table === undefined || loaded.includes(table)) {
      throw explainQueryError(error);
    }
    await query.loadTable(table);
    return bind(duckdb, query, [...loaded, table]);
  }
}
