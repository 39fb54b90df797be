import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  quotedIdentifier,
  VARCHAR,
  type DuckDBConnection,
} from '@duckdb/node-api';
import type { CompareResult, RowList } from '../../engine/Engine';
import type { CompareJob } from '../../engine/protocol';
import { withDuckDb } from '../withDuckDb';
import { findDifferences, type Differences } from './findDifferences';
import { limitClause } from './selectRows';
import type { StoredColumn } from '../openParquet';
import { copyTo, JSON_ARRAY, jsonCell, writeCsv, writeJson } from './writeRows';

function cellsOf(columns: StoredColumn[]): string[] {
  return columns.map(({ cell }) => cell);
}

function earlierOf(columns: StoredColumn[]): StoredColumn[] {
  return columns.map((column, index) => ({ ...column, cell: `old${index}` }));
}

function rowObject(columns: StoredColumn[]): string {
  const fields = columns.map(
    column => `${quotedIdentifier(column.name)} := ${jsonCell(column)}`,
  );
  return `struct_pack(${fields.join()})`;
}

/** Writes a page of one table of differences as JSON. */
async function writeList(
  duckdb: DuckDBConnection,
  { columns, key }: Differences,
  table: 'added' | 'removed' | 'changed',
  job: CompareJob,
): Promise<RowList> {
  const path = join(job.directory, `${table}.json`);
  const order = cellsOf(key ?? columns).join();
  const from = `(FROM ${table} ORDER BY ${order} ${limitClause(job)})`;
  if (columns.length === 0) {
    await writeFile(path, '[]');
  } else if (table === 'changed') {
    const values = [earlierOf(columns), columns].map(rowObject);
    const names = ['before', 'after'];
    await copyTo(duckdb, { from, values, names }, path, JSON_ARRAY);
  } else {
    await writeJson(duckdb, { from, columns }, path);
  }
  const count = await duckdb.runAndReadAll(`SELECT count(*) FROM ${table}`);
  return { path, total: Number(count.value(0, 0)) };
}

/** Writes every difference as CSV. A changed row takes two lines, one under the other. */
async function writeAll(
  duckdb: DuckDBConnection,
  { columns, key }: Differences,
  job: CompareJob,
): Promise<string> {
  const select = (
    change: string,
    part: number,
    table: string,
    of: StoredColumn[] = columns,
  ): string =>
    `SELECT ${[`'${change}' AS change`, `${part} AS part`, ...cellsOf(of)].join()} FROM ${table}`;
  const parts = [
    select('added', 1, 'added'),
    select('removed', 2, 'removed'),
    ...(key
      ? [
          select('before', 0, 'changed', earlierOf(columns)),
          select('after', 0, 'changed'),
        ]
      : []),
  ];
  const order = ['part', ...cellsOf(key ?? columns), 'change DESC'];
  const from = `(FROM (${parts.join(' UNION ALL ')}) ORDER BY ${order.join()})`;

  const taken = new Set(columns.map(({ name }) => name.toLowerCase()));
  let name = 'change';
  while (taken.has(name)) {
    name = `_${name}`;
  }
  const change = { name, type: 'text', cell: 'change', cellType: VARCHAR };
  const path = join(job.directory, 'differences.csv');
  await writeCsv(
    duckdb,
    { from, columns: [change, ...columns] },
    path,
    job.exact,
  );
  return path;
}

/** Writes what differs between two snapshots of a dataset. */
export function runComparison(
  job: CompareJob,
  signal: AbortSignal,
): Promise<CompareResult> {
  const { directory, limits } = job;
  const files = [job.from, job.to].flatMap(side => side?.path ?? []);
  const sandbox = { directory, files, timezone: 'UTC', limits, signal };
  return withDuckDb(sandbox, async duckdb => {
    const differences = await findDifferences(duckdb, job);
    if (job.format === 'csv') {
      return { format: 'csv', path: await writeAll(duckdb, differences, job) };
    }
    const { key } = differences;
    return {
      format: 'json',
      key: key?.map(({ name }) => name),
      added: await writeList(duckdb, differences, 'added', job),
      removed: await writeList(duckdb, differences, 'removed', job),
      changed: key && (await writeList(duckdb, differences, 'changed', job)),
    };
  });
}
