import type { DuckDBConnection } from '@duckdb/node-api';
import type { DatasetFile } from '../engine/Engine';
import { jsonValue, textValue } from './formatValue';
import { openStored } from './openParquet';

const MAX_VALUE_LENGTH = 500;

/** The first rows of a stored dataset, small enough to send and to keep. */
export async function sampleRows(
  duckdb: DuckDBConnection,
  file: Pick<DatasetFile, 'path' | 'columns' | 'rows'>,
  limit: number,
): Promise<Record<string, unknown>[]> {
  if (file.rows === 0) {
    return [];
  }
  const { from, columns } = await openStored(duckdb, file);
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
        file.columns.map(({ name }, i) => [name, JSON.parse(String(row[i]))]),
      ),
    );
}
