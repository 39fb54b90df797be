import type { Column } from 'backstage-plugin-data-refresh-common';
import { Table } from '../../platform/database/Table';

/** One dataset whose Parquet file is in the database. */
export interface StoredDataset {
  dataset: string;
  columns: Column[];
  rows: number;
  bytes: number;
  /** Equal for two files with the same rows in any order. */
  fingerprint: string;
  /** Since when the dataset has been as it is. */
  changedAt: number;
  blobId: number;
}

/** One dataset of a good run. */
export interface Snapshot extends StoredDataset {
  dashboardId: number;
  runId: number;
  createdAt: number;
}

export const snapshotsTable = new Table<Snapshot>({
  dashboardId: 'number',
  runId: 'number',
  createdAt: 'number',
  dataset: 'text',
  columns: 'json',
  rows: 'number',
  bytes: 'number',
  fingerprint: 'text',
  changedAt: 'number',
  blobId: 'number',
});
