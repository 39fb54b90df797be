import type {
  Column,
  FailureClass,
} from 'backstage-plugin-data-refresh-common';
import type { DatasetQuery } from 'backstage-plugin-data-refresh-node';
import type { QueriedSource } from '../sources/Source';

export type Progress =
  | { type: 'stage'; stage: 'connecting' | 'reading' | 'checking' }
  /** Sent when a dataset starts, a few times a second at most, and when it ends. */
  | { type: 'stream'; dataset: string; rows: number | null; done: boolean };

export interface RefreshRequest {
  source: QueriedSource;
  datasets: DatasetQuery[];
  /** An empty scratch folder, which the caller deletes. */
  directory: string;
  /** The database server enforces this too, in case the backend dies. */
  timeoutMs: number;
  /** How many of each dataset's rows to return as well. */
  sampleRows?: number;
  /** Someone is waiting, so the job skips the queue of refreshes. */
  interactive?: boolean;
  signal: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** A dataset as a Parquet file that has been read back and counted. */
export interface DatasetFile {
  name: string;
  path: string;
  bytes: number;
  columns: Column[];
  rows: number;
  /** Equal for two files with the same rows in any order. */
  fingerprint: string;
  /** The first `sampleRows` rows as JSON, with long values cut short. */
  sample?: Record<string, unknown>[];
}

export interface RefreshFailure {
  class: FailureClass;
  /** The dataset that was being read, if any. */
  dataset?: string;
  /** Free of secrets and at most 2 KB: fit to store and to log. */
  detail?: string;
}

export type RefreshResult =
  | { ok: true; datasets: DatasetFile[] }
  | { ok: false; failure: RefreshFailure };

export interface ExportRequest {
  /** A Parquet file that a refresh wrote, and the columns it reported. */
  path: string;
  columns: Column[];
  /** `json` is one array of row objects. */
  format: 'json' | 'csv';
  offset?: number;
  limit?: number;
  /** An empty scratch folder, which the caller deletes. */
  directory: string;
  signal: AbortSignal;
}

/**
 * Computes in child processes. When `signal` aborts, a method stops the work,
 * on the database server too, and then rejects with the signal's reason.
 */
export interface Engine {
  refresh(request: RefreshRequest): Promise<RefreshResult>;
  /** Resolves to the path of the file written. Never waits for a refresh. */
  export(request: ExportRequest): Promise<string>;
  close(): Promise<void>;
}
