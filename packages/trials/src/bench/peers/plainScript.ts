import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance, quotedString } from '@duckdb/node-api';
import { range } from 'lodash';
import { Client } from 'pg';
import { queryOf } from '../sales';
import { peer } from './Peer';

/** Twice the portal's default `maxParallel`. */
const CONCURRENCY = 4;
const COLUMNS = `id bigint, customer integer, region text, reference text,
  amount decimal(12, 2), discount double, returned boolean, sold_at timestamptz`;

/** It knows its columns, keeps its connections, and records and verifies nothing. */
peer(async ({ url, count }) => {
  const directory = await mkdtemp(join(tmpdir(), 'data-refresh-trial-'));
  const instance = await DuckDBInstance.create();
  const queue = range(count).values();

  async function work(): Promise<void> {
    const client = new Client({
      connectionString: url,
      types: { getTypeParser: () => String },
    });
    await client.connect();
    const duckdb = await instance.connect();
    for (const index of queue) {
      const text = queryOf(index);
      const { rows } = await client.query({ text, rowMode: 'array' });
      await duckdb.run(`create or replace temp table result (${COLUMNS})`);
      const appender = await duckdb.createAppender('result', 'main', 'temp');
      for (const row of rows) {
        row.forEach(cell => appender.appendVarchar(cell));
        appender.endRow();
      }
      appender.closeSync();
      const file = quotedString(join(directory, `${index}.parquet`));
      await duckdb.run(`copy result to ${file}`);
    }
  }

  try {
    const start = performance.now();
    await Promise.all(range(CONCURRENCY).map(work));
    return (performance.now() - start) / 1000;
  } finally {
    await rm(directory, { recursive: true });
  }
});
