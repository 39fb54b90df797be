import {
  quotedString,
  type DuckDBConnection,
  type DuckDBType,
} from '@duckdb/node-api';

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
