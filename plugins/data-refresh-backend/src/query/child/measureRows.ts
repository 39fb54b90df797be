import {
  DuckDBTypeId,
  type DuckDBConnection,
  type DuckDBType,
} from '@duckdb/node-api';

const VARIABLE_WIDTH = [
  DuckDBTypeId.VARCHAR,
  DuckDBTypeId.BLOB,
  DuckDBTypeId.LIST,
  DuckDBTypeId.ARRAY,
  DuckDBTypeId.MAP,
  DuckDBTypeId.STRUCT,
];

/** In bytes, roughly: only the columns that can be long are looked at. */
export async function measureRows(
  duckdb: DuckDBConnection,
  table: string,
  types: DuckDBType[],
): Promise<{ mean: number; largest: number }> {
  const size = types
    .map((type, index) =>
      VARIABLE_WIDTH.includes(type.typeId)
        ? `coalesce(strlen(c${index}::VARCHAR), 0)`
        : '8',
    )
    .join();
  const reader = await duckdb.runAndReadAll(
    `SELECT avg(size), max(size) FROM (SELECT list_sum([${size}]) AS size FROM ${table})`,
  );
  const [mean, largest] = reader.getRows()[0].map(Number);
  return { mean, largest };
}
