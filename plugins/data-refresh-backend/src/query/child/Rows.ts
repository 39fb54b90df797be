import type { DuckDBType } from '@duckdb/node-api';
import type { Column } from 'backstage-plugin-data-refresh-common';
import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import type { Cells } from './small/splitCells';

const MAX_ROW_MB = 16;

/** A dataset's rows as they came from the source, ready to be stored. */
export interface Rows {
  /** The SQL that follows FROM. */
  from: string;
  columns: RowsColumn[];
  /** The same rows, if they are few enough to be in memory. */
  cells?: Cells[];
  /** As the source reported. */
  count: number;
  /** The rough size of a row as text. */
  rowBytes: number;
  discard(): Promise<void>;
}

export interface RowsColumn extends Column {
  /** SQL for the value, in a type that Parquet holds exactly. */
  stored: string;
  /** That type, if every value came in its usual form. */
  plain?: DuckDBType;
  /**
   * A narrower type. The aggregate `sql` gives the argument for `stored`, or
   * NULL if any value does not fit.
   */
  narrowing?: { sql: string; stored(found: string): string };
}

/** A narrowing that applies if every value that is not NULL meets a condition. */
export function narrowIfAll(
  cell: string,
  fits: string,
  stored: string,
): RowsColumn['narrowing'] {
  return {
    sql: `nullif(coalesce(bool_and(${cell} IS NULL OR (${fits})), true), false)`,
    stored: () => stored,
  };
}

/** DuckDB silently renames columns whose names match, ignoring case. */
export function checkColumnNames(names: string[]): void {
  if (names.length === 0) {
    throw new SourceError('query_error', 'The query returns no columns');
  }
  if (names.includes('')) {
    throw new SourceError(
      'query_error',
      'A column has no name. Give it one with AS',
    );
  }
  const seen = new Map<string, string>();
  for (const name of names) {
    const earlier = seen.get(name.toLowerCase());
    if (earlier !== undefined) {
      const clash =
        earlier === name
          ? `Two columns are named "${name}"`
          : `The columns "${earlier}" and "${name}" differ only in case`;
      throw new SourceError('query_error', `${clash}. Rename one with AS`);
    }
    seen.set(name.toLowerCase(), name);
  }
}

/** A larger row could be stored, but no export would fit in memory. */
export function checkRowSize(bytes: number): void {
  if (bytes > MAX_ROW_MB * 1024 ** 2) {
    throw new SourceError('too_large', `A row is over ${MAX_ROW_MB}MB`);
  }
}
