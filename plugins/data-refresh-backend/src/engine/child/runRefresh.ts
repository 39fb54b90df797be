import { join } from 'node:path';
import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import bytes from 'bytes';
import throttle from 'lodash/throttle';
import type { DatasetFile, Progress } from '../Engine';
import type { RefreshJob } from '../protocol';
import { loadDriver } from './loadDriver';
import { receiveCsv } from './receiveCsv';
import { runGuardedQuery } from './runGuardedQuery';
import { sampleRows } from './sampleRows';
import { withDuckDb } from './withDuckDb';
import { writeParquet } from './writeParquet';

const PROGRESS_EVERY_MS = 300;

/** Reads each dataset from the source into a Parquet file. */
export async function runRefresh(
  job: RefreshJob,
  signal: AbortSignal,
  report: (progress: Progress) => void,
): Promise<DatasetFile[]> {
  const { directory, timezone, timeoutMs, limits } = job;
  const driver = loadDriver(job.driverPath);

  return withDuckDb({ directory, timezone, limits, signal }, async duckdb => {
    report({ type: 'stage', stage: 'connecting' });
    const context = { directory, timezone, timeoutMs, signal, duckdb };
    const connection = await driver.connect(job.settings, context);

    async function read(
      { name, sql }: RefreshJob['datasets'][number],
      stem: string,
    ): Promise<DatasetFile> {
      const onRows = throttle(
        (rows: number | null) =>
          report({ type: 'stream', dataset: name, rows, done: false }),
        PROGRESS_EVERY_MS,
        { trailing: false },
      );
      onRows(null);
      const result = await connection.query(sql);
      const rows =
        result.type === 'csv'
          ? await receiveCsv(result, { path: `${stem}.csv`, signal, onRows })
          : await runGuardedQuery(duckdb, result);
      const file = await writeParquet(duckdb, rows, `${stem}.parquet`);
      await rows.discard();
      const sample = job.sampleRows
        ? await sampleRows(duckdb, file, job.sampleRows)
        : undefined;
      return { name, ...file, sample };
    }

    try {
      report({ type: 'stage', stage: 'reading' });
      const files: DatasetFile[] = [];
      let size = 0;
      for (const [index, dataset] of job.datasets.entries()) {
        signal.throwIfAborted();
        const file = await read(dataset, join(directory, `dataset-${index}`));
        size += file.bytes;
        if (size > limits.snapshot) {
          throw new SourceError(
            'too_large',
            `The snapshot is over ${bytes(limits.snapshot)} (dataRefresh.maxSnapshotSize)`,
          );
        }
        files.push(file);
        const { name, rows } = file;
        report({ type: 'stream', dataset: name, rows, done: true });
      }
      return files;
    } finally {
      await connection.close();
    }
  });
}
