import type { TableField } from '@google-cloud/bigquery';
import {
  epochToIso,
  type ColumnType,
  type RowValue,
  type ValueType,
} from 'backstage-plugin-data-refresh-node/driver';

/** How to read the `v` of a cell. */
export interface FieldReader {
  name: string;
  type: ColumnType;
  read(value: unknown): RowValue;
}

interface Cell {
  v?: unknown;
}

const readMicroseconds = (raw: string): string =>
  `${epochToIso(BigInt(`${raw}000`))}Z`;

const SCALARS: Partial<
  Record<string, [ValueType, ((raw: string) => RowValue)?]>
> = {
  BOOLEAN: ['boolean'],
  BOOL: ['boolean'],
  INTEGER: ['bigint'],
  INT64: ['bigint'],
  FLOAT: ['double'],
  FLOAT64: ['double'],
  NUMERIC: ['decimal'],
  BIGNUMERIC: ['decimal'],
  BYTES: ['blob', raw => Buffer.from(raw, 'base64')],
  DATE: ['date'],
  TIME: ['time'],
  DATETIME: ['timestamp'],
  TIMESTAMP: ['timestamptz', readMicroseconds],
  INTERVAL: ['interval'],
  JSON: ['json'],
};

/** Reads a row, or a value of a RECORD. */
export function readRecord(fields: FieldReader[], record: unknown): RowValue[] {
  return (record as { f: Cell[] }).f.map(({ v }, i) => fields[i].read(v));
}

function readerOf(field: TableField): Omit<FieldReader, 'name'> {
  if (field.mode === 'REPEATED') {
    const item = readField({ ...field, mode: undefined });
    return {
      type: { list: item.type },
      read: cells => (cells as Cell[]).map(({ v }) => item.read(v)),
    };
  }
  if (field.type === 'RECORD' || field.type === 'STRUCT') {
    const fields = field.fields!.map(readField);
    return {
      type: { struct: fields.map(({ name, type }) => ({ name, type })) },
      read: record => readRecord(fields, record),
    };
  }
  if (field.rangeElementType?.type === 'TIMESTAMP') {
    return {
      type: 'text',
      read: raw => String(raw).replace(/-?\d+/g, readMicroseconds),
    };
  }
  const [type, read = String] = SCALARS[field.type!] ?? ['text'];
  return { type, read: raw => read(String(raw)) };
}

export function readField(field: TableField): FieldReader {
  const { type, read } = readerOf(field);
  return {
    name: field.name!,
    type,
    read: value => (value === null || value === undefined ? null : read(value)),
  };
}
