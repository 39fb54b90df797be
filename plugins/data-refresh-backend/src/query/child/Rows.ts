import type { Column } from 'backstage-plugin-data-refresh-common';

/** A dataset's rows as they came from the source, ready to be stored. */
export interface Rows {
  /** What follows FROM to read them. */
  from: string;
  columns: RowsColumn[];
  /** How many the source said there were. */
  count: number;
  /** Roughly, the size of one as text. */
  rowBytes: number;
  discard(): Promise<void>;
}

export interface RowsColumn extends Column {
  /** SQL for the value, in a type that Parquet holds exactly. */
  stored: string;
  /**
   * A better type for it, which is used only if it suits every value: `sql` is
   * an aggregate that gives NULL if not, and else the argument for `stored`.
   */
  narrowing?: { sql: string; stored(found: string): string };
}
