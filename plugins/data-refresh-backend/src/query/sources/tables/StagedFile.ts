import type { Column } from 'backstage-plugin-data-refresh-common';

/** A file that the backend has put in a job's folder, to be read as a table. */
export interface StagedFile {
  name: string;
  path: string;
  /** `parquet` is a stored dataset, and `jsonl` one object a line. */
  format: 'parquet' | 'jsonl';
  columns: Column[];
}

export const TABLES_DRIVER =
  'backstage-plugin-data-refresh-backend/tables-driver';
