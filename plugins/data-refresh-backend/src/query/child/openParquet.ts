import {
  quotedString,
  type DuckDBConnection,
  type DuckDBType,
} from '@duckdb/node-api';
import type { ExportRequest } from '../engine/Engine';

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

/** Like `openParquet`, for a range of rows. */
export async function openPage(
  duckdb: DuckDBConnection,
  range: Pick<ExportRequest, 'path' | 'columns' | 'limit' | 'offset'>,
): Promise<{ page: string; types: DuckDBType[] }> {
  const { from } = await openParquet(duckdb, range.path);
  const cells = range.columns.map(({ type }, index) =>
    WIDE_INTEGER.test(type) ? `c${index}::${type} AS c${index}` : `c${index}`,
  );
  const page = `(SELECT ${cells.join()} FROM ${from}
    LIMIT ${range.limit ?? 'ALL'} OFFSET ${range.offset ?? 0})`;
  const types = (await duckdb.run(`FROM ${page} LIMIT 0`)).columnTypes();
  return { page, types };
}
