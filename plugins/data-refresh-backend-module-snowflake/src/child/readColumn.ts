import {
  epochToIso,
  type RowValue,
  type ValueType,
} from 'backstage-plugin-data-refresh-node/driver';
import type { Column } from 'snowflake-sdk';

const DAY_MS = 86_400_000;
const BIGINT_DIGITS = 18;

/** How to read the text that Snowflake sends for a column's values. */
export interface ColumnReader {
  type: ValueType;
  read?(raw: string): RowValue;
}

/** Seconds since 1970. Those of a TIMESTAMP_TZ are in UTC, and followed by its offset. */
function readSeconds(raw: string): string {
  const [whole, fraction = ''] = raw.split(' ')[0].split('.');
  return epochToIso(BigInt(whole + fraction.padEnd(9, '0')));
}

const instant: ColumnReader = {
  type: 'timestamptz',
  read: raw => `${readSeconds(raw)}Z`,
};
const json: ColumnReader = { type: 'json' };

const READERS: Partial<Record<string, ColumnReader>> = {
  real: { type: 'double' },
  boolean: { type: 'boolean', read: raw => /^(1|true)$/i.test(raw) },
  binary: { type: 'blob', read: raw => Buffer.from(raw, 'hex') },
  date: {
    type: 'date',
    read: raw => new Date(Number(raw) * DAY_MS).toISOString().split('T')[0],
  },
  time: { type: 'time', read: raw => readSeconds(raw).split('T')[1] },
  timestamp_ntz: { type: 'timestamp', read: readSeconds },
  timestamp_ltz: instant,
  timestamp_tz: instant,
  variant: json,
  object: json,
  array: json,
  map: json,
  vector: json,
};

export function readColumn(column: Column): ColumnReader {
  const type = column.getType().toLowerCase();
  if (type === 'fixed') {
    const fits = !column.getScale() && column.getPrecision() <= BIGINT_DIGITS;
    return { type: fits ? 'bigint' : 'decimal' };
  }
  return READERS[type] ?? { type: 'text' };
}
