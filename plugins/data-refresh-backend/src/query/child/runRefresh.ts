import { readFileSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import {
  SourceError,
  type CsvResult,
  type QueryResult,
  type RemoteDriverContext,
  type RowsResult,
  type SourceConnection,
} from 'backstage-plugin-data-refresh-node/driver';
import bytes from 'bytes';
import throttle from 'lodash/throttle';
import type { DatasetFile, Progress } from '../engine/Engine';
import type { RefreshJob } from '../engine/protocol';
import type { Measurement } from '../measure/Measurement';
import { loadDriver, needsDuckDb } from './loadDriver';
import { measureCells } from './small/measureCells';
import { measureFile } from './measureFile';
import { openStored, type StoredTable } from './openParquet';
import { receiveCsv, type Reception } from './receiveCsv';
import type { Rows } from './Rows';
import { rowsToCsv } from './rowsToCsv';
import { runGuardedQuery } from './runGuardedQuery';
import { sampleRows } from './sampleRows';
import { withDuckDb } from './withDuckDb';
import { SMALL_BYTES, withSharedDuckDb } from './withSharedDuckDb';
import { writeParquet } from './writeParquet';

const PROGRESS_EVERY_MS = 300;

type File = Omit<DatasetFile, 'name'>;

function takeContent(path: string): string {
  const content = readFileSync(path, 'base64');
  unlinkSync(path);
  return content;
}

/** Reads each dataset from the source into a Parquet file. */
export async function runRefresh(
  job: RefreshJob,
  signal: AbortSignal,
  report: (progress: Progress) => void,
): Promise<DatasetFile[]> {
  const { directory, timezone, timeoutMs, mayKeepConnection, limits } = job;
  const context: RemoteDriverContext = {
    queries: job.datasets.map(({ sql }) => sql),
    entityRef: job.entityRef,
    directory,
    timezone,
    timeoutMs,
    mayKeepConnection,
    signal,
    reportCost: cost => report({ type: 'cost', cost }),
  };
  const sandbox = { directory, timezone, limits, signal };
  const driver = loadDriver(job.driverPath);

  async function store(
    duckdb: DuckDBConnection,
    rows: Rows,
    stem: string,
  ): Promise<File> {
    const { types, ...file } = await writeParquet(
      duckdb,
      rows,
      `${stem}.parquet`,
    );
    await rows.discard();
    const open = (): Promise<StoredTable> => openStored(duckdb, file, types);

    async function measure(today: number): Promise<Measurement> {
      return (
        (rows.cells &&
          measureCells(rows.columns, rows.cells, today, timezone)) ??
        measureFile(duckdb, await open(), today, timezone)
      );
    }
    let sample: File['sample'];
    if (job.sampleRows) {
      sample =
        file.rows > 0
          ? await sampleRows(duckdb, await open(), job.sampleRows)
          : [];
    }
    // Data that cannot be measured is still good data, and its monitors say so.
    const measurement =
      job.measure &&
      (await measure(job.measure.today).catch(() => {
        signal.throwIfAborted();
        return undefined;
      }));
    return { ...file, sample, measurement };
  }

  async function readAll<Result extends QueryResult>(
    connection: SourceConnection<Result>,
    toFile: (result: Result, reception: Reception) => Promise<File>,
  ): Promise<DatasetFile[]> {
    try {
      report({ type: 'stage', stage: 'reading' });
      const files: DatasetFile[] = [];
      let size = 0;
      for (const [index, { name, sql }] of job.datasets.entries()) {
        signal.throwIfAborted();
        const onRows = throttle(
          (rows: number | null) =>
            report({ type: 'stream', dataset: name, rows, done: false }),
          PROGRESS_EVERY_MS,
          { trailing: false },
        );
        onRows(null);
        const stem = join(directory, `dataset-${index}`);
        const file = await toFile(await connection.query(sql), {
          stem,
          streamed: job.streamed,
          signal,
          onRows,
        });
        size += file.bytes;
        if (size > limits.snapshot) {
          throw new SourceError(
            'too_large',
            `The snapshot is over ${bytes(limits.snapshot)} (dataRefresh.maxSnapshotSize)`,
          );
        }
        const content =
          size <= (job.inlineBytes ?? 0) ? takeContent(file.path) : undefined;
        files.push({ name, ...file, content });
        report({ type: 'stream', dataset: name, rows: file.rows, done: true });
      }
      return files;
    } finally {
      await connection.close();
    }
  }

  async function fromSource(
    result: RowsResult | CsvResult,
    reception: Reception,
  ): Promise<File> {
    const rows = await receiveCsv(
      result.type === 'rows' ? rowsToCsv(result) : result,
      reception,
    );
    const use = (duckdb: DuckDBConnection): Promise<File> =>
      store(duckdb, rows, reception.stem);
    return rows.count * rows.rowBytes <= SMALL_BYTES
      ? withSharedDuckDb(timezone, use)
      : withDuckDb(sandbox, use);
  }

  report({ type: 'stage', stage: 'connecting' });
  if (!needsDuckDb(driver)) {
    return readAll(await driver.connect(job.settings, context), fromSource);
  }
  return withDuckDb(sandbox, async duckdb =>
    readAll(
      await driver.connect(job.settings, { ...context, duckdb }),
      async (result, reception) =>
        result.type !== 'duckdb'
          ? fromSource(result, reception)
          : store(
              duckdb,
              await runGuardedQuery(duckdb, result),
              reception.stem,
            ),
    ),
  );
}
