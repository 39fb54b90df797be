import {
  quotedString,
  type DuckDBConnection,
  type DuckDBType,
} from '@duckdb/node-api';
import type { Column } from 'backstage-plugin-data-refresh-common';
import type { StoredFile } from '../engine/Engine';

// These types are stored as decimals or text, and must come out as integers.
const WIDE_INTEGER = /hugeint|bignum/;

/** Opens a stored dataset with its columns named by position: c0, c1 and so on. */
export async function openParquet(
  duckdb: DuckDBConnection,
  path: string,
): Promise<{ from: string; types: DuckDBType[] }> {
  const file = `read_parquet(${quotedString(path)}, hive_partitioning = false)`;
  const types = (await duckdb.run(`FROM ${file} LIMIT 0`)).columnTypes();
  const cells = types.map((_, index) => `c${index}`);
  return { from: `${file} AS dataset(${cells.join()})`, types };
}

/** A dataset's column, with the SQL that reads it. */
export interface StoredColumn extends Column {
  cell: string;
  /** The type of `cell`. It is text where Parquet could not hold the column's own. */
  cellType: DuckDBType;
}

/** Rows to select from, and their columns. */
export interface StoredTable {
  from: string;
  columns: StoredColumn[];
}

/** Like `openParquet`, with each column as a reader gets it. */
export async function openStored(
  duckdb: DuckDBConnection,
  { path, columns }: StoredFile,
): Promise<StoredTable> {
  const { from } = await openParquet(duckdb, path);
  const cells = columns.map(({ type }, index) =>
    WIDE_INTEGER.test(type) ? `(c${index}::${type})` : `c${index}`,
  );
  const types = (
    await duckdb.run(`SELECT ${cells.join()} FROM ${from} LIMIT 0`)
  ).columnTypes();
  return {
    from,
    columns: columns.map((column, index) => ({
      ...column,
      cell: cells[index],
      cellType: types[index],
    })),
  };
}
