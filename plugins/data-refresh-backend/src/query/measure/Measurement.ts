/** Measured numbers, each under a key that starts with the monitor that watches it. */
export type Values = Record<string, number>;

/** What one aggregate query found in a dataset or a table. */
export interface Measurement {
  total: Values;
  /** The recent days that have rows, oldest first. A day is counted from 1970 on the local calendar. */
  days: { day: number; values: Values }[];
  /** The newest time of those days, as the engine writes it. */
  newest?: string;
  /** For each column that may be a key, how many rows repeat another's value. */
  repeats: { column: string; count: number }[];
}

export const ROWS = 'rows';

export function sumKey(column: string): string {
  return `sums:${column}`;
}

/** The share of a column that is NULL. */
export function nullsKey(column: string): string {
  return `nulls:${column}`;
}

/** The rows that have a value. Without one, all the rows that were split by that column. */
export function categoryKey(column: string, value?: string): string {
  return `categories:${JSON.stringify(value === undefined ? [column] : [column, value])}`;
}

export function parseKey(key: string): {
  kind: 'rows' | 'sums' | 'nulls' | 'categories';
  column: string;
  value?: string;
} {
  const [kind] = key.split(':', 1);
  const rest = key.slice(kind.length + 1);
  if (kind === 'categories') {
    const [column, value] = JSON.parse(rest);
    return { kind, column, value };
  }
  return { kind: kind as 'rows' | 'sums' | 'nulls', column: rest };
}
