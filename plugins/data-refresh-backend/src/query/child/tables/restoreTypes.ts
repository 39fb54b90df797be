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

/**
 * Selects a stored dataset, and casts back the numbers and intervals that were
 * stored as text. As text, 10 would sort before 9.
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
      type === 'decimal' && stored[index].typeId === DuckDBTypeId.VARCHAR
        ? await numberType(duckdb, cell, from)
        : CASTS[type];
    values.push(cast ? `${cell}::${cast} AS ${cell}` : cell);
  }
  return `SELECT ${values.join()} FROM ${from}`;
}
