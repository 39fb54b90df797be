import {
  DuckDBTypeId,
  quotedIdentifier,
  type DuckDBConnection,
} from '@duckdb/node-api';
import type { Column } from 'backstage-plugin-data-refresh-common';

const CASTS: Partial<Record<string, string>> = {
  hugeint: 'HUGEINT',
  bignum: 'BIGNUM',
  interval: 'INTERVAL',
  'decimal[]': 'DOUBLE[]',
};

/** The decimal that holds every value exactly, or else DOUBLE. */
async function numberType(
  duckdb: DuckDBConnection,
  cell: string,
  from: string,
): Promise<string> {
  const reader = await duckdb.runAndReadAll(`SELECT
    max(strlen(ltrim(split_part(${cell}, '.', 1), '-')))::INTEGER,
    max(strlen(split_part(${cell}, '.', 2)))::INTEGER,
    bool_and(regexp_full_match(${cell}, '-?\\d+(\\.\\d+)?'))
    FROM ${from}`);
  const [whole, scale, finite] = reader.getRows()[0].map(Number);
  // The room left over lets sums and products grow without overflowing.
  return finite && whole + scale <= 30 ? `DECIMAL(38, ${scale})` : 'DOUBLE';
}

// The finest first. Only a timestamp without a zone can keep nanoseconds.
const TIME_TYPES: Partial<Record<string, string[]>> = {
  time: ['TIME'],
  timestamp: ['TIMESTAMP_NS', 'TIMESTAMP'],
  timestamptz: ['TIMESTAMPTZ'],
};

/** The type to read a column in that was stored as text, if any holds every value. */
async function typeOfText(
  duckdb: DuckDBConnection,
  cell: string,
  from: string,
  type: string,
): Promise<string | undefined> {
  if (type === 'decimal') {
    return numberType(duckdb, cell, from);
  }
  for (const candidate of TIME_TYPES[type] ?? []) {
    // A cast would drop a final "BC".
    const reader = await duckdb.runAndReadAll(
      `SELECT count(${cell}) = count(TRY_CAST(${cell} AS ${candidate})) FILTER (NOT suffix(${cell}, 'BC')) FROM ${from}`,
    );
    if (reader.getRows()[0][0]) {
      return candidate;
    }
  }
  return undefined;
}

/**
 * Selects a stored dataset, and casts back the numbers, times and intervals that
 * were stored as text. As text, 10 would sort before 9.
 */
export async function restoreTypes(
  duckdb: DuckDBConnection,
  from: string,
  columns: Column[],
): Promise<string> {
  const stored = (await duckdb.run(`FROM ${from} LIMIT 0`)).columnTypes();
  const values: string[] = [];
  for (const [index, { name, type }] of columns.entries()) {
    const cell = quotedIdentifier(name);
    const cast =
      CASTS[type] ??
      (stored[index].typeId === DuckDBTypeId.VARCHAR &&
        (await typeOfText(duckdb, cell, from, type)));
    values.push(cast ? `${cell}::${cast} AS ${cell}` : cell);
  }
  return `SELECT ${values.join()} FROM ${from}`;
}
