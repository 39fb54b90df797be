import type {
  Column,
  DataFormat,
  FailureClass,
  RowFilter,
  RowSort,
} from 'backstage-plugin-data-refresh-common/internal';
import type { DatasetQuery } from 'backstage-plugin-data-refresh-node';
import type { QueryCost } from 'backstage-plugin-data-refresh-node/driver';
import type { Measurement } from '../measure/Measurement';
import type { QueriedSource } from '../sources/Source';

export type Progress =
  | { type: 'stage'; stage: 'connecting' | 'reading' | 'checking' }
  /** Sent when a dataset starts, a few times a second at most, and when it ends. */
  | { type: 'stream'; dataset: string; rows: number | null; done: boolean }
  | { type: 'cost'; cost: QueryCost };

export interface RefreshRequest {
  source: QueriedSource;
  datasets: DatasetQuery[];
  /** The dashboard that the queries are for. */
  entityRef?: string;
  /** An empty scratch folder, which the caller deletes. */
  directory: string;
  /** The database server enforces this too, in case the backend dies. */
  timeoutMs: number;
  /** How many of each dataset's rows to return as well. */
  sampleRows?: number;
  /** Measures each dataset too. `today` is counted from 1970, in the source's zone. */
  measure?: { today: number };
  /** Files are returned as `content` for as long as they come to no more than this. */
  inlineBytes?: number;
  /** Takes even a small result through the disk, so that tests can compare both ways. */
  streamed?: boolean;
  /** Someone is waiting, so the job skips the queue of refreshes. */
  interactive?: boolean;
  signal: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** A dataset as a Parquet file that has been read back and counted. */
export interface DatasetFile {
  name: string;
  path: string;
  /** The file in base64, if it is not at `path`. */
  content?: string;
  bytes: number;
  columns: Column[];
  rows: number;
  /** Equal for two files with the same rows in any order. */
  fingerprint: string;
  /** The first `sampleRows` rows as JSON, with long values cut short. */
  sample?: Record<string, unknown>[];
  /** Absent if it was not asked for, or could not be taken. */
  measurement?: Measurement;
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

/** A Parquet file that a refresh wrote, and the columns it reported. */
export type StoredFile = Pick<DatasetFile, 'path' | 'columns'>;

export interface Paging {
  offset?: number;
  limit?: number;
}

/** Which rows, in what order. */
export interface Selection {
  sort: RowSort[];
  filters: RowFilter[];
  search: string;
}

interface Output extends Paging {
  /** In CSV, leave alone the text that a spreadsheet would run. */
  exact?: boolean;
  /** A scratch folder, which the caller deletes. */
  directory: string;
  signal: AbortSignal;
}

export interface ExportRequest extends StoredFile, Output {
  selection?: Selection;
  /** `json` is one array of row objects. */
  format: DataFormat;
}

export interface ExportResult {
  path: string;
  /** How many rows pass the filters and the search, if there are any. */
  matches?: number;
}

export interface CompareRequest extends Output {
  /** One side is absent if its run lacks the dataset. */
  from?: StoredFile;
  to?: StoredFile;
  /** Rows are matched by the first of these that is unique on both sides. */
  keys: string[][];
  /** `json` gives a page of each list, and `csv` every difference. */
  format: 'json' | 'csv';
}

/** A file with a JSON array of some rows, and how many there are in all. */
export interface RowList {
  path: string;
  total: number;
}

export type CompareResult =
  | { format: 'csv'; path: string }
  | {
      format: 'json';
      key?: string[];
      added: RowList;
      removed: RowList;
      changed?: RowList;
    };

/**
 * Computes in child processes. When `signal` aborts, a method stops the work,
 * on the database server too, and then rejects with the signal's reason.
 */
export interface Engine {
  refresh(request: RefreshRequest): Promise<RefreshResult>;
  /** Rejects with an `InputError` if a filter's value does not fit its column. Never waits for a refresh. */
  export(request: ExportRequest): Promise<ExportResult>;
  compare(request: CompareRequest): Promise<CompareResult>;
  close(): Promise<void>;
}
