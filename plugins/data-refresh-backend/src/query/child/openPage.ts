import type { DuckDBConnection, DuckDBType } from '@duckdb/node-api';
import type { ExportRequest } from '../engine/Engine';
import { openParquet } from './openParquet';

// These are stored as decimals or text, and must come out as integers.
const WIDE_INTEGER = /hugeint|bignum/;

/** A subquery of some of a stored dataset's rows, with columns c0, c1 and so on. */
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
