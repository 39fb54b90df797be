import { statSync, writeFileSync } from 'node:fs';
import {
  quotedIdentifier,
  quotedString,
  type DuckDBConnection,
  type DuckDBType,
} from '@duckdb/node-api';
import clamp from 'lodash/clamp';
import type { DatasetFile } from '../engine/Engine';
import { openParquet } from './openParquet';
import { readBack } from './readBack';
import type { Rows } from './Rows';
import { encodeParquet } from './small/encodeParquet';

// A row group is built in memory, so wide rows go in smaller ones.
const ROW_GROUP_BYTES = 16 * 1024 ** 2;
const MAX_ROW_GROUP_ROWS = 122_880;

/** Stores rows without changing a value, and proves that all of them arrived. */
export async function writeParquet(
  duckdb: DuckDBConnection,
  rows: Rows,
  path: string,
): Promise<Omit<DatasetFile, 'name'> & { types: DuckDBType[] }> {
  const encoded = rows.cells && encodeParquet(rows.columns, rows.cells);
  if (encoded) {
    writeFileSync(path, encoded);
  } else {
    await copyRows(duckdb, rows, path);
  }

  const plain = rows.columns.map(column => column.plain);
  const known = plain.every(type => type !== undefined) ? plain : undefined;
  const stored = await openParquet(duckdb, path, known);
  const { count, fingerprint } = await readBack(duckdb, stored);
  if (count !== rows.count) {
    throw new Error(
      `The source gave ${rows.count} rows, but the stored copy holds ${count}`,
    );
  }
  return {
    path,
    bytes: encoded?.length ?? statSync(path).size,
    columns: rows.columns.map(({ name, type }) => ({ name, type })),
    rows: count,
    fingerprint,
    types: stored.types,
  };
}

async function copyRows(
  duckdb: DuckDBConnection,
  rows: Rows,
  path: string,
): Promise<void> {
  const values = await chooseStorage(duckdb, rows);
  const select = rows.columns.map(
    ({ name }, index) => `${values[index]} AS ${quotedIdentifier(name)}`,
  );
  const groupSize = clamp(
    Math.floor(ROW_GROUP_BYTES / rows.rowBytes),
    1,
    MAX_ROW_GROUP_ROWS,
  );
  await duckdb.run(
    `COPY (SELECT ${select.join()} FROM ${rows.from})
     TO ${quotedString(path)} (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, ROW_GROUP_SIZE ${groupSize})`,
  );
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
