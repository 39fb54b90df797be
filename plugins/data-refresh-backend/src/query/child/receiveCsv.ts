import { isUtf8 } from 'node:buffer';
import { appendFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { quotedString, VARCHAR, type DuckDBType } from '@duckdb/node-api';
import type {
  CsvResult,
  TypedColumn,
} from 'backstage-plugin-data-refresh-node/driver';
import { typeName } from './columnTypes';
import { PlainTypes } from './PlainTypes';
import { RowMeter } from './RowMeter';
import { checkColumnNames, checkRowSize, type Rows } from './Rows';
import { splitCells, type Cells } from './small/splitCells';
import { storeCsvColumn } from './storeCsvColumn';

const BUFFER_BYTES = 1024 ** 2;
/** A result up to this size stays in memory. */
const IN_MEMORY_BYTES = 256 * 1024;

export interface Reception {
  /** The path of a dataset's files, without an extension. */
  stem: string;
  /** Even a small result goes to disk. */
  streamed?: boolean;
  signal: AbortSignal;
  onRows(rows: number): void;
}

/** As a driver's CSV, with structs and maps too. */
export interface Csv extends Pick<CsvResult, 'csv' | 'rowCount'> {
  columns: TypedColumn[];
}

/** DuckDB takes less time to parse rows in a statement than to open a CSV file. */
function fromCells(rows: Cells[], width: number): string {
  const cells = Array.from({ length: width }, (_, index) => {
    const values = JSON.stringify(rows.map(row => row[index]));
    return `unnest(${quotedString(values)}::JSON::VARCHAR[]) AS c${index}`;
  });
  return `(SELECT ${cells.join()})`;
}

function fromFile(path: string, types: DuckDBType[], meter: RowMeter): string {
  const bufferSize = Math.max(BUFFER_BYTES, meter.longestRow * 2);
  const cells = types.map((type, index) => `c${index}: '${type}'`);
  // To read in parallel DuckDB guesses where rows start, which text with line
  // breaks can defeat.
  return `read_csv(${quotedString(path)},
    columns = {${cells.join()}}, auto_detect = false, header = false, skip = 1,
    delim = ',', quote = '"', escape = '"', new_line = '\\n',
    allow_quoted_nulls = false, hive_partitioning = false,
    max_line_size = ${bufferSize}, buffer_size = ${bufferSize},
    parallel = ${!meter.hasQuotedLineBreak})`;
}

/** Takes in a driver's rows. Many go to disk, so that memory does not grow with them. */
export async function receiveCsv(
  { columns, csv, rowCount }: Csv,
  { stem, streamed, signal, onRows }: Reception,
): Promise<Rows> {
  const path = `${stem}.csv`;
  checkColumnNames(columns.map(column => column.name));

  const meter = new RowMeter();
  const plain = new PlainTypes(columns.map(column => column.type));
  const held: Buffer[] = [];
  let size = 0;
  let written: number | undefined;

  function writeHeld(): void {
    // DuckDB would take a U+FEFF that starts the first value for a BOM.
    const head = written === undefined ? [Buffer.from('skipped\n')] : [];
    appendFileSync(path, Buffer.concat([...head, ...held.splice(0)]));
    written = size;
  }

  for await (const part of csv) {
    signal.throwIfAborted();
    const chunk = typeof part === 'string' ? Buffer.from(part) : part;
    meter.add(chunk);
    checkRowSize(meter.longestRow);
    plain.add(chunk);
    onRows(meter.rows);
    held.push(chunk);
    size += chunk.length;
    if (size - (written ?? 0) > IN_MEMORY_BYTES) {
      writeHeld();
    }
  }
  const whole = !written && !streamed && Buffer.concat(held);
  const cells =
    whole && isUtf8(whole)
      ? splitCells(whole.toString(), columns.length)
      : undefined;
  if (!cells) {
    writeHeld();
  }

  const types = plain.found;
  return {
    get from() {
      return cells
        ? fromCells(cells, columns.length)
        : fromFile(
            path,
            types.map(type => type ?? VARCHAR),
            meter,
          );
    },
    columns: columns.map(({ name, type }, index) => ({
      name,
      type: typeName(type),
      plain: types[index],
      ...(types[index]
        ? { stored: `c${index}::${types[index]}` }
        : storeCsvColumn(`c${index}`, type)),
    })),
    cells,
    count: rowCount(),
    rowBytes: size / Math.max(1, meter.rows),
    discard: async () => (cells ? undefined : rm(path)),
  };
}
