import type { DuckDBConnection } from '@duckdb/node-api';
import { jsonValue, textValue } from './formatValue';
import type { StoredTable } from './openParquet';

const MAX_VALUE_LENGTH = 500;

/** The first rows of a stored dataset, small enough to send and to keep. */
export async function sampleRows(
  duckdb: DuckDBConnection,
  { from, columns }: StoredTable,
  limit: number,
): Promise<Record<string, unknown>[]> {
  const values = columns.map(({ cell, cellType: type }) => {
    const text = textValue(cell, type);
    return `if(length(${text}) > ${MAX_VALUE_LENGTH},
      to_json(left(${text}, ${MAX_VALUE_LENGTH}) || '…'), ${jsonValue(cell, type)})`;
  });
  const reader = await duckdb.runAndReadAll(
    `SELECT ${values.join()} FROM (FROM ${from} LIMIT ${limit})`,
  );
  return reader
    .getRows()
    .map(row =>
      Object.fromEntries(
        columns.map(({ name }, i) => [name, JSON.parse(String(row[i]))]),
      ),
    );
}
