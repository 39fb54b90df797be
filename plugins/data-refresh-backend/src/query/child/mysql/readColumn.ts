import {
  SourceError,
  type ValueType,
} from 'backstage-plugin-data-refresh-node/driver';
import { Charsets, Types, type FieldPacket } from 'mysql2';

const UNSIGNED_FLAG = 32;

const TYPES: Record<number, [signed: ValueType, unsigned?: ValueType]> = {
  // BOOLEAN is a TINYINT, and may hold 2.
  [Types.TINY]: ['smallint'],
  [Types.YEAR]: ['smallint'],
  [Types.SHORT]: ['smallint', 'integer'],
  [Types.INT24]: ['integer'],
  [Types.LONG]: ['integer', 'bigint'],
  [Types.LONGLONG]: ['bigint', 'decimal'],
  [Types.DECIMAL]: ['decimal'],
  [Types.NEWDECIMAL]: ['decimal'],
  [Types.FLOAT]: ['float'],
  [Types.DOUBLE]: ['double'],
  [Types.DATE]: ['date'],
  [Types.NEWDATE]: ['date'],
  [Types.TIME]: ['time'],
  [Types.DATETIME]: ['timestamp'],
  [Types.JSON]: ['json'],
  [Types.NULL]: ['text'],
};

/** A column that the server must convert, as it would not arrive exact. */
export interface Conversion {
  type: ValueType;
  sql(cell: string): string;
}

export function conversionOf(field: FieldPacket): Conversion | undefined {
  switch (field.columnType) {
    case Types.TIMESTAMP:
      // The server sends a local time, which is ambiguous when clocks go back.
      return {
        type: 'timestamptz',
        sql: cell =>
          `CAST(IF(${cell} = 0, 0, UNIX_TIMESTAMP(${cell})) AS DECIMAL(18, 6))`,
      };
    case Types.BIT:
      // The server confuses an expression's digits with bytes: 5 can become 53.
      if (!field.orgName) {
        throw new SourceError(
          'query_error',
          `Column ${field.name} is computed from a BIT column. Read that column as CAST(… AS UNSIGNED)`,
        );
      }
      return {
        type: field.columnLength! < 64 ? 'bigint' : 'decimal',
        sql: cell => `CAST(${cell} AS UNSIGNED)`,
      };
    case Types.GEOMETRY:
      return { type: 'text', sql: cell => `ST_AsText(${cell})` };
    case Types.VECTOR:
      return { type: 'blob', sql: cell => `CAST(${cell} AS BINARY)` };
    default:
      return undefined;
  }
}

/** The type of a column that needs no conversion. */
export function typeOf(field: FieldPacket): ValueType {
  if (field.extendedFormat === 'json') {
    return 'json';
  }
  const stringType = field.characterSet === Charsets.BINARY ? 'blob' : 'text';
  const [signed, unsigned = signed] = TYPES[field.columnType!] ?? [stringType];
  return Number(field.flags) & UNSIGNED_FLAG ? unsigned : signed;
}
