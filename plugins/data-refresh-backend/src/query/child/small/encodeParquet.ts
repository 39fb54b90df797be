import { gzipSync } from 'node:zlib';
import { DuckDBTypeId, type DuckDBType } from '@duckdb/node-api';
import { dayOfDate } from '../../../platform/time';
import type { RowsColumn } from '../Rows';
import { encodeThrift, varint, type Struct } from './encodeThrift';
import { microsOf, wholeOf } from './plainValues';
import type { Cells } from './splitCells';

// The numbers are those of parquet.thrift, in Apache's parquet-format.
const [BOOLEAN, INT32, INT64, DOUBLE, BYTES, FIXED_BYTES] = [0, 1, 2, 5, 6, 7];
const [UTF8, DECIMAL, DATE, INT_16] = [0, 5, 6, 16];
const [TIME, TIMESTAMP, UUID] = [7, 8, 14];
const [PLAIN, RLE] = [0, 3];
const [UNCOMPRESSED, GZIP] = [0, 2];
const [DATA_PAGE, OPTIONAL] = [0, 1];
const MICROSECONDS = { 2: {} };

const MAGIC = Buffer.from('PAR1');
const COMPRESSED_FROM = 2048;

interface Encoding {
  physical: number;
  /** The fields of its `SchemaElement` that say what the bytes mean. */
  meaning?: Struct;
  encode(cells: string[]): Buffer;
}

/** Buffer's methods refuse a value that is out of range. */
function fixed(
  width: number,
  write: (bytes: Buffer, cell: string, at: number) => unknown,
): Encoding['encode'] {
  return cells => {
    const bytes = Buffer.alloc(width * cells.length);
    cells.forEach((cell, index) => write(bytes, cell, width * index));
    return bytes;
  };
}

function int32(read: (cell: string) => number, meaning?: Struct): Encoding {
  const encode = fixed(4, (bytes, cell, at) =>
    bytes.writeInt32LE(read(cell), at),
  );
  return { physical: INT32, meaning, encode };
}

function int64(read: (cell: string) => bigint, meaning?: Struct): Encoding {
  const encode = fixed(8, (bytes, cell, at) =>
    bytes.writeBigInt64LE(read(cell), at),
  );
  return { physical: INT64, meaning, encode };
}

function moment(kind: number, isUtc: boolean): Struct {
  return { 10: { [kind]: { 1: isUtc, 2: MICROSECONDS } } };
}

function bits(flags: boolean[]): Buffer {
  const bytes = Buffer.alloc(Math.ceil(flags.length / 8));
  flags.forEach((flag, index) => {
    bytes[index >> 3] |= Number(flag) << (index & 7);
  });
  return bytes;
}

function texts(cells: string[]): Buffer {
  const bytes = Buffer.alloc(
    4 * cells.length + Buffer.byteLength(cells.join('')),
  );
  let at = 0;
  for (const cell of cells) {
    const length = bytes.write(cell, at + 4);
    at = bytes.writeUInt32LE(length, at) + length;
  }
  return bytes;
}

function lengthOf({ length }: Buffer): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(length);
  return bytes;
}

/** FLOAT has none, since JavaScript would round its text twice. */
function encodingOf(type?: DuckDBType): Encoding | undefined {
  switch (type?.typeId) {
    case DuckDBTypeId.BOOLEAN:
      return {
        physical: BOOLEAN,
        encode: cells => bits(cells.map(cell => cell[0] === 't')),
      };
    case DuckDBTypeId.SMALLINT:
      return int32(Number, { 6: INT_16 });
    case DuckDBTypeId.INTEGER:
      return int32(Number);
    case DuckDBTypeId.BIGINT:
      return int64(wholeOf);
    case DuckDBTypeId.DECIMAL:
      return int64(wholeOf, { 6: DECIMAL, 7: type.scale, 8: type.width });
    case DuckDBTypeId.DOUBLE:
      return {
        physical: DOUBLE,
        encode: fixed(8, (bytes, cell, at) =>
          bytes.writeDoubleLE(Number(cell), at),
        ),
      };
    case DuckDBTypeId.DATE:
      return int32(dayOfDate, { 6: DATE });
    case DuckDBTypeId.TIME:
      return int64(cell => microsOf(`1970-01-01 ${cell}`), moment(TIME, false));
    case DuckDBTypeId.TIMESTAMP:
      return int64(microsOf, moment(TIMESTAMP, false));
    case DuckDBTypeId.TIMESTAMP_TZ:
      return int64(microsOf, moment(TIMESTAMP, true));
    case DuckDBTypeId.UUID:
      return {
        physical: FIXED_BYTES,
        meaning: { 2: 16, 10: { [UUID]: {} } },
        encode: cells => Buffer.from(cells.join('').replaceAll('-', ''), 'hex'),
      };
    case DuckDBTypeId.VARCHAR:
      return { physical: BYTES, meaning: { 6: UTF8 }, encode: texts };
    default:
      return undefined;
  }
}

/** A column's one page, and the `ColumnMetaData` that finds it at `offset`. */
function encodeColumn(
  name: string,
  { physical, encode }: Encoding,
  cells: Cells,
  offset: number,
): { page: Buffer; facts: Struct } {
  const present = bits(cells.map(cell => cell !== null));
  const levels = Buffer.from([...varint(2 * present.length + 1), ...present]);
  const values = encode(cells.filter(cell => cell !== null));
  const data = Buffer.concat([lengthOf(levels), levels, values]);
  const codec = data.length < COMPRESSED_FROM ? UNCOMPRESSED : GZIP;
  const stored = codec === GZIP ? gzipSync(data, { level: 1 }) : data;
  const header = encodeThrift({
    1: DATA_PAGE,
    2: data.length,
    3: stored.length,
    5: { 1: cells.length, 2: PLAIN, 3: RLE, 4: RLE },
  });
  return {
    page: Buffer.concat([header, stored]),
    facts: {
      1: physical,
      2: [PLAIN, RLE],
      3: [name],
      4: codec,
      5: BigInt(cells.length),
      6: BigInt(header.length + data.length),
      7: BigInt(header.length + stored.length),
      9: BigInt(offset),
    },
  };
}

/**
 * A Parquet file of one row group, made in a fraction of the time that DuckDB
 * takes to plan its own. Undefined unless every column is plain, and of a type that it knows.
 */
export function encodeParquet(
  columns: RowsColumn[],
  rows: Cells[],
): Buffer | undefined {
  const encodings = columns.map(({ plain }) => encodingOf(plain));
  if (!encodings.every(encoding => encoding !== undefined)) {
    return undefined;
  }
  const pages: Buffer[] = [];
  const chunks: Struct[] = [];
  let offset = MAGIC.length;
  for (const [index, { name }] of rows.length > 0 ? columns.entries() : []) {
    const cells = rows.map(row => row[index]);
    const { page, facts } = encodeColumn(name, encodings[index], cells, offset);
    pages.push(page);
    chunks.push({ 2: 0n, 3: facts });
    offset += page.length;
  }
  const count = BigInt(rows.length);
  const schema = encodings.map(({ physical, meaning }, index) => ({
    1: physical,
    3: OPTIONAL,
    4: columns[index].name,
    ...meaning,
  }));
  const footer = encodeThrift({
    1: 1,
    2: [{ 4: 'dataset', 5: columns.length }, ...schema],
    3: count,
    4: count > 0 ? [{ 1: chunks, 2: BigInt(offset), 3: count }] : [],
  });
  return Buffer.concat([MAGIC, ...pages, footer, lengthOf(footer), MAGIC]);
}
