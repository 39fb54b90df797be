import {
  SourceError,
  type ColumnType,
  type RowsResult,
  type RowValue,
  type ValueType,
} from 'backstage-plugin-data-refresh-node/driver';
import { entryOf, shapeOf, typeName } from './columnTypes';
import type { Csv } from './receiveCsv';

const CHUNK_LENGTH = 64 * 1024;

type Value = NonNullable<RowValue>;

/** Gives undefined for a value that is not of the type, or may have lost digits. */
type Writer = (value: Value) => string | undefined;

const asText: Writer = value => (typeof value === 'string' ? value : undefined);

const asDecimal: Writer = value =>
  typeof value === 'bigint' || Number.isSafeInteger(value)
    ? String(value)
    : asText(value);

// DuckDB would round "1.5".
const asInteger: Writer = value =>
  typeof value !== 'string' || /^-?\d+$/.test(value)
    ? asDecimal(value)
    : undefined;

const asFloat: Writer = value => {
  if (typeof value !== 'number') {
    return asText(value);
  }
  return Object.is(value, -0) ? '-0' : String(value);
};

const WRITERS: Partial<Record<ValueType, Writer>> = {
  boolean: value =>
    typeof value === 'boolean' ? String(value) : asText(value),
  smallint: asInteger,
  integer: asInteger,
  bigint: asInteger,
  decimal: asDecimal,
  float: asFloat,
  double: asFloat,
  blob: value =>
    ArrayBuffer.isView(value)
      ? `\\x${Buffer.from(value).toString('hex')}`
      : asText(value),
};

/** Makes the function that turns a value into text, or into JSON whose leaves are text. */
function encoderOf(
  column: string,
  type: ColumnType,
): (value: RowValue) => unknown {
  const shape = shapeOf(type);
  let encode: (value: Value) => unknown;
  if (typeof shape === 'string') {
    encode = WRITERS[shape] ?? asText;
  } else if ('struct' in shape) {
    const fields = shape.struct.map(field => encoderOf(column, field.type));
    encode = value =>
      Array.isArray(value) && value.length === fields.length
        ? Object.fromEntries(
            fields.map((field, i) => [`f${i}`, field(value[i])]),
          )
        : undefined;
  } else {
    const item = encoderOf(
      column,
      'list' in shape ? shape.list : entryOf(shape.map),
    );
    encode = value => (Array.isArray(value) ? value.map(item) : undefined);
  }
  return value => {
    const encoded = value === null ? null : encode(value);
    if (encoded === undefined) {
      // The value stays out of the message, which is logged.
      throw new TypeError(
        `The driver gave column "${column}" a value (${typeof value}) that is no exact ${typeName(type)}`,
      );
    }
    return encoded;
  };
}

function toCell(encoded: unknown): string {
  if (encoded === null) {
    return '';
  }
  const text = typeof encoded === 'string' ? encoded : JSON.stringify(encoded);
  return /^$|[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Writes typed rows as CSV while they are read, and fails unless all of them came. */
export function rowsToCsv(result: RowsResult): Csv {
  const { columns } = result;
  const encoders = columns.map(({ name, type }) => encoderOf(name, type));
  let count = 0;

  async function* csv(): AsyncIterable<string> {
    let chunk = '';
    for await (const batch of result.batches) {
      for (const row of batch) {
        if (row.length !== columns.length) {
          throw new TypeError(
            `The driver gave a row of ${row.length} values for ${columns.length} columns`,
          );
        }
        chunk += `${encoders.map((encode, i) => toCell(encode(row[i]))).join()}\n`;
        if (chunk.length >= CHUNK_LENGTH) {
          yield chunk;
          chunk = '';
        }
      }
      count += batch.length;
    }
    yield chunk;

    const total = result.rowCount();
    if (total !== count) {
      throw new SourceError(
        'query_error',
        total === undefined
          ? `The result ended after ${count} rows, before the source had finished it`
          : `The source counted ${total} rows, and sent ${count}`,
      );
    }
  }
  return { columns, csv: csv(), rowCount: () => count };
}
