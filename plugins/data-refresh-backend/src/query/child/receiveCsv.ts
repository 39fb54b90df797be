import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { quotedString } from '@duckdb/node-api';
import type {
  CsvResult,
  TypedColumn,
} from 'backstage-plugin-data-refresh-node/driver';
import { typeName } from './columnTypes';
import { RowMeter } from './RowMeter';
import { checkColumnNames, checkRowSize, type Rows } from './Rows';
import { storeCsvColumn } from './storeCsvColumn';

const BUFFER_BYTES = 1024 ** 2;

export interface Reception {
  /** The path of a dataset's files, without an extension. */
  stem: string;
  signal: AbortSignal;
  onRows(rows: number): void;
}

/** As a driver's CSV, with structs and maps too. */
export interface Csv extends Pick<CsvResult, 'csv' | 'rowCount'> {
  columns: TypedColumn[];
}

/** Streams a driver's rows to disk, so that memory does not grow with them. */
export async function receiveCsv(
  result: Csv,
  { stem, signal, onRows }: Reception,
): Promise<Rows> {
  const path = `${stem}.csv`;
  checkColumnNames(result.columns.map(column => column.name));

  const meter = new RowMeter();
  async function* measured(): AsyncIterable<Buffer> {
    // DuckDB would take a U+FEFF that starts the first value for a BOM.
    yield Buffer.from('skipped\n');
    for await (const part of result.csv) {
      const chunk = typeof part === 'string' ? Buffer.from(part) : part;
      meter.add(chunk);
      checkRowSize(meter.longestRow);
      onRows(meter.rows);
      yield chunk;
    }
  }
  const file = createWriteStream(path, { highWaterMark: BUFFER_BYTES });
  await pipeline(measured, file, { signal });

  const bufferSize = Math.max(BUFFER_BYTES, meter.longestRow * 2);
  const cells = result.columns.map((_, index) => `c${index}: 'VARCHAR'`);
  return {
    // To read in parallel DuckDB guesses where rows start, which text with line
    // breaks can defeat.
    from: `read_csv(${quotedString(path)},
      columns = {${cells.join()}}, auto_detect = false, header = false, skip = 1,
      delim = ',', quote = '"', escape = '"', new_line = '\\n',
      allow_quoted_nulls = false, hive_partitioning = false,
      max_line_size = ${bufferSize}, buffer_size = ${bufferSize},
      parallel = ${!meter.hasQuotedLineBreak})`,
    columns: result.columns.map((column, index) => ({
      name: column.name,
      type: typeName(column.type),
      ...storeCsvColumn(`c${index}`, column.type),
    })),
    count: result.rowCount(),
    rowBytes: file.bytesWritten / Math.max(1, meter.rows),
    discard: () => rm(path),
  };
}
