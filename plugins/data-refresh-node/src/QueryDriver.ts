import type { DuckDBConnection } from '@duckdb/node-api';

/** What a driver module exports under the name `driver`. */
export interface QueryDriver<TSettings> {
  onlyCsv?: false;
  /** Called once a run, in a child process. */
  connect(
    settings: TSettings,
    context: DriverContext,
  ): Promise<SourceConnection>;
}

/** The same for a source that computes every result. Its runs need not wait for a DuckDB to start. */
export interface CsvDriver<TSettings> {
  onlyCsv: true;
  connect(
    settings: TSettings,
    context: CsvDriverContext,
  ): Promise<SourceConnection<CsvResult>>;
}

export interface CsvDriverContext {
  /** The queries that `query` will be called with, in order. */
  queries: string[];
  /** The IANA zone that the SQL session must use. */
  timezone: string;
  /** For the server to enforce, in case this process cannot. */
  timeoutMs: number;
  /** On abort, stop the statement on the server. The process ends soon after. */
  signal: AbortSignal;
  /** Whether a connection may outlast the run. Not if the source has a `maxParallel`. */
  mayKeepConnection: boolean;
  /** A scratch folder, the one that `stage` was given. */
  directory: string;
}

export interface DriverContext extends CsvDriverContext {
  /** The run's own DuckDB, which can reach no file outside `directory`. */
  duckdb: DuckDBConnection;
}

/** One run's view of a source: read-only, and at one point in time. */
export interface SourceConnection<TResult extends QueryResult = QueryResult> {
  /** Called for each dataset, after the previous result has been consumed. */
  query(sql: string): Promise<TResult>;
  /** Always called, also after a failure. */
  close(): Promise<void>;
}

export type QueryResult = CsvResult | DuckDbResult;

/** Rows that the source computed. */
export interface CsvResult {
  type: 'csv';
  columns: { name: string; type: CsvColumnType }[];
  /**
   * UTF-8, with commas, `"` quotes, `\n` line ends and no header. NULL is an
   * empty cell and empty text is `""`.
   */
  csv: AsyncIterable<Buffer | string>;
  /** The source's own count, asked for once `csv` has ended. */
  rowCount(): number;
}

/** A query for the run's DuckDB to compute, behind the file and web guard. */
export interface DuckDbResult {
  type: 'duckdb';
  sql: string;
  /**
   * Called for each table that the query needs and DuckDB lacks. Creates it
   * as a table or view, or throws.
   */
  loadTable(name: string): Promise<void>;
}

/** A list is written as a JSON array of strings and nulls. */
export type CsvColumnType = CsvValueType | `${CsvValueType}[]`;

/**
 * Dates and times are written in ISO 8601, to the microsecond at most; a
 * decimal as plain digits, of any length; a blob as `\x` and hex digits.
 */
export type CsvValueType =
  | 'boolean'
  | 'smallint'
  | 'integer'
  | 'bigint'
  | 'decimal'
  | 'float'
  | 'double'
  | 'date'
  | 'time'
  | 'timetz'
  | 'timestamp'
  | 'timestamptz'
  | 'interval'
  | 'uuid'
  | 'json'
  | 'blob'
  | 'text';
