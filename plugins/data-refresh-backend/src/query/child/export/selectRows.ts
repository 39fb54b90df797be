import type { DuckDBConnection } from '@duckdb/node-api';
import type { Paging, Selection } from '../../engine/Engine';
import { explainQueryError } from '../explainDuckDbError';
import { conditionOf, matchOf, orderOf, type Bind } from './conditions';
import type { StoredColumn, StoredTable } from '../openParquet';

/** A row's place in its Parquet file. It breaks ties, so that pages never overlap. */
const POSITION = 'file_row_number';

export function limitClause({ limit, offset }: Paging): string {
  return `LIMIT ${limit ?? 'ALL'} OFFSET ${offset ?? 0}`;
}

function findColumn({ columns }: StoredTable, name: string): StoredColumn {
  return columns.find(column => column.name === name)!;
}

/** The conditions of a selection. What a user typed is only in `values`. */
async function whereOf(
  duckdb: DuckDBConnection,
  table: StoredTable,
  { filters, search }: Selection,
): Promise<{ conditions: string[]; values: string[] }> {
  const values: string[] = [];
  const bind: Bind = value => `$${values.push(value)}::VARCHAR`;
  const conditions: string[] = [];
  for (const filter of filters) {
    const column = findColumn(table, filter.column);
    conditions.push(await conditionOf(duckdb, column, filter, bind));
  }
  if (search) {
    const tests: string[] = [];
    for (const column of table.columns) {
      tests.push(await matchOf(duckdb, column, search, bind));
    }
    conditions.push(`(${tests.join(' OR ')})`);
  }
  return { conditions, values };
}

/**
 * Chooses and orders the rows of a Parquet file. The choice reads only the
 * columns that it needs, and the others are read for the chosen rows alone.
 * `matches` counts the rows that pass, if anything filters them.
 */
export async function selectRows(
  duckdb: DuckDBConnection,
  table: StoredTable,
  { selection, ...paging }: Paging & { selection?: Selection },
): Promise<{ from: string; matches?: number }> {
  if (!selection) {
    return { from: `(FROM ${table.from} ${limitClause(paging)})` };
  }
  const { sort } = selection;
  const { conditions, values } = await whereOf(duckdb, table, selection);
  const keys = sort.map(({ column }) => orderOf(findColumn(table, column)));
  const aliases = keys.map((_, index) => `key${index}`);
  const orderBy = (terms: string[]): string =>
    terms
      .map(
        (term, i) => `${term} ${sort[i].descending ? 'DESC' : ''} NULLS LAST`,
      )
      .concat(POSITION)
      .join();
  const candidates = `SELECT ${[POSITION, ...keys.map((key, i) => `${key} AS ${aliases[i]}`)].join()} FROM ${table.from}`;

  const found =
    conditions.length > 0
      ? await duckdb
          .runAndReadAll(
            `CREATE TABLE found AS ${candidates} WHERE ${conditions.join(' AND ')}`,
            values,
          )
          .catch(error => Promise.reject(explainQueryError(error)))
      : undefined;
  const chosen = `SELECT ${POSITION} FROM ${found ? 'found' : `(${candidates})`}
    ORDER BY ${orderBy(aliases)} ${limitClause(paging)}`;
  return {
    from: `(FROM ${table.from} WHERE ${POSITION} IN (${chosen}) ORDER BY ${orderBy(keys)})`,
    matches: found && Number(found.value(0, 0)),
  };
}
