import { join } from 'node:path';
import { quotedString, type DuckDBConnection } from '@duckdb/node-api';
import type { ExportResult } from '../../engine/Engine';
import type { ExportJob } from '../../engine/protocol';
import { withDuckDb } from '../withDuckDb';
import { selectRows } from './selectRows';
import { openStored, type StoredTable } from '../openParquet';
import { copyTo, writeCsv, writeJson } from './writeRows';

/** Writes rows as the file at `original` stores them, in row groups no larger than its own. */
async function writeLike(
  duckdb: DuckDBConnection,
  { from, columns }: StoredTable,
  path: string,
  original: string,
): Promise<void> {
  const groups = await duckdb.runAndReadAll(
    `SELECT coalesce(max(row_group_num_rows), 1) FROM parquet_metadata(${quotedString(original)})`,
  );
  const values = columns.map((_, index) => `c${index}`);
  const names = columns.map(({ name }) => name);
  const options = `FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, ROW_GROUP_SIZE ${groups.value(0, 0)}`;
  await copyTo(duckdb, { from, values, names }, path, options);
}

/** Writes a stored dataset, or the rows of it that were asked for. */
export function runExport(
  job: ExportJob,
  signal: AbortSignal,
): Promise<ExportResult> {
  const { directory, limits, format, selection } = job;
  const path = join(directory, `export.${format}`);
  const sandbox = {
    directory,
    files: [job.path],
    timezone: 'UTC',
    limits,
    signal,
    // More threads would buffer a whole export's rows to keep their order.
    threads: selection && job.limit !== undefined ? undefined : 1,
    // A plain export sorts and compresses nothing, which leaves more room for large values.
    bufferShare: selection ? 0.5 : 0.7,
  };

  return withDuckDb(sandbox, async duckdb => {
    const stored = await openStored(duckdb, job);
    const { from, matches } = await selectRows(duckdb, stored, job);
    const table = { ...stored, from };
    await {
      json: () => writeJson(duckdb, table, path),
      csv: () => writeCsv(duckdb, table, path, job.exact),
      parquet: () => writeLike(duckdb, table, path, job.path),
    }[format]();
    return { path, matches };
  });
}
