import {
  quotedString,
  type DuckDBConnection,
  type DuckDBType,
} from '@duckdb/node-api';
import type { Column } from 'backstage-plugin-data-refresh-common';
import type { StoredFile } from '../engine/Engine';

// These types are stored as decimals or text, and must come out as integers.
const WIDE_INTEGER = /hugeint|bignum/;

/** A stored dataset with its columns named by position: c0, c1 and so on. */
export interface ParquetTable {
  from: string;
  types: DuckDBType[];
}

/** Asks the file for its types, unless they are `known`. */
export async function openParquet(
  duckdb: DuckDBConnection,
  path: string,
  known?: DuckDBType[],
): Promise<ParquetTable> {
  const file = `read_parquet(${quotedString(path)}, hive_partitioning = false)`;
  const types =
    known ?? (await duckdb.run(`FROM ${file} LIMIT 0`)).columnTypes();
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
  known?: DuckDBType[],
): Promise<StoredTable> {
  const { from, types: stored } = await openParquet(duckdb, path, known);
  const cells = columns.map(({ type }, index) =>
    WIDE_INTEGER.test(type) ? `(c${index}::${type})` : `c${index}`,
  );
  const types = columns.some(({ type }) => WIDE_INTEGER.test(type))
    ? (
        await duckdb.run(`SELECT ${cells.join()} FROM ${from} LIMIT 0`)
      ).columnTypes()
    : stored;
  return {
    from,
    columns: columns.map((column, index) => ({
      ...column,
      cell: cells[index],
      cellType: types[index],
    })),
  };
}
