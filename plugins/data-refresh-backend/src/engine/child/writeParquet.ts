import { stat } from 'node:fs/promises';
import {
  quotedIdentifier,
  quotedString,
  type DuckDBConnection,
} from '@duckdb/node-api';
import type { DatasetFile } from '../Engine';
import { readBack } from './readBack';
import type { Rows } from './Rows';

/** Stores rows without changing a value, and proves that all of them arrived. */
export async function writeParquet(
  duckdb: DuckDBConnection,
  rows: Rows,
  path: string,
): Promise<Omit<DatasetFile, 'name'>> {
  const values = await chooseStorage(duckdb, rows);
  const select = rows.columns.map(
    ({ name }, index) => `${values[index]} AS ${quotedIdentifier(name)}`,
  );
  await duckdb.run(
    `COPY (SELECT ${select.join()} FROM ${rows.from})
     TO ${quotedString(path)} (FORMAT parquet, COMPRESSION snappy)`,
  );

  const { count, fingerprint } = await readBack(duckdb, path);
  if (count !== rows.count) {
    throw new Error(
      `The source gave ${rows.count} rows, but the stored copy holds ${count}`,
    );
  }
  return {
    path,
    bytes: (await stat(path)).size,
    columns: rows.columns.map(({ name, type }) => ({ name, type })),
    rows: count,
    fingerprint,
  };
}

async function chooseStorage(
  duckdb: DuckDBConnection,
  { columns, from }: Rows,
): Promise<string[]> {
  if (!columns.some(column => column.narrowing)) {
    return columns.map(column => column.stored);
  }
  const probes = columns.map(column => column.narrowing?.sql ?? 'NULL');
  const reader = await duckdb.runAndReadAll(
    `SELECT ${probes.join()} FROM ${from}`,
  );
  const [found] = reader.getRows();
  return columns.map(({ stored, narrowing }, index) =>
    narrowing && found[index] !== null
      ? narrowing.stored(String(found[index]))
      : stored,
  );
}
