import type { Column } from 'backstage-plugin-data-refresh-common';

/** What the last reading of a table passes on to the next. */
export interface Look {
  /** As in the `Observation`. */
  query: string;
  /** For a project's table: the end of the build after which it was read. */
  build?: number;
  columns: Column[];
  /** From the warehouse's metadata. */
  changedAt?: string;
  /** The table's last known size. */
  rows?: number;
  /** The columns that it was split by. */
  time?: string;
  categories?: string[];
  fingerprint?: string;
}
