import type { DuckDBConnection } from '@duckdb/node-api';

/**
 * What a driver module exports under the name `driver`, for a source that runs
 * SQL itself.
 *
 * @public
 */
export interface RemoteDriver<TSettings> {
  remote: true;
  /** Called in a child process: once for a run's datasets, and once for each query of a check. */
  connect(
    settings: TSettings,
    context: RemoteDriverContext,
  ): Promise<SourceConnection<RowsResult | CsvResult>>;
}

/**
 * The driver of a source that needs a DuckDB. Its runs wait for one to start.
 *
 * @public
 */
export interface QueryDriver<TSettings> {
  remote?: false;
  connect(
    settings: TSettings,
    context: DriverContext,
  ): Promise<SourceConnection>;
}

/**
 * What a source says that a query cost. Leave out what it does not say.
 *
 * @public
 */
export interface QueryCost {
  bytesScanned?: number;
  bytesBilled?: number;
  /** The source's own measure of the time that it worked. */
  computeMs?: number;
}

/**
 * What a driver is given to open a connection for one run.
 *
 * @public
 */
export interface RemoteDriverContext {
  /** The queries that `query` will be called with, in order. */
  queries: string[];
  /** The dashboard's entity ref, to tag queries with. A connection test has none. */
  entityRef?: string;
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
  /** Adds to the run's cost, also if the run then fails. Call it before `close` resolves. */
  reportCost(cost: QueryCost): void;
}

/**
 * What a {@link QueryDriver} is given.
 *
 * @public
 */
export interface DriverContext extends RemoteDriverContext {
  /** The run's own DuckDB, which can reach no file outside `directory`. */
  duckdb: DuckDBConnection;
}

/**
 * One run's view of a source: read-only, and at one point in time.
 *
 * @public
 */
export interface SourceConnection<TResult extends QueryResult = QueryResult> {
  /** Called for each dataset, after the previous result has been consumed. */
  query(sql: string): Promise<TResult>;
  /** Always called, also after a failure. */
  close(): Promise<void>;
}

/**
 * The forms in which a driver can answer a query.
 *
 * @public
 */
export type QueryResult = RowsResult | CsvResult | DuckDbResult;

/**
 * Rows that the source computed, a batch at a time.
 *
 * @public
 */
export interface RowsResult {
  type: 'rows';
  columns: TypedColumn[];
  /** The next batch is asked for only when the last is on its way to disk. */
  batches: AsyncIterable<RowValue[][]>;
  /**
   * The source's own count, asked for once `batches` has ended. Undefined if
   * the source has not said that the result is finished, which fails the run.
   */
  rowCount(): number | undefined;
}

/**
 * A column of a result, or a field of a struct.
 *
 * @public
 */
export interface TypedColumn {
  name: string;
  type: ColumnType;
}

/**
 * The type of a column in a {@link RowsResult}.
 *
 * @public
 */
export type ColumnType =
  | CsvColumnType
  | { list: ColumnType }
  | { struct: TypedColumn[] }
  | { map: [key: ValueType, value: ColumnType] };

/**
 * A value as text in the form that {@link ValueType} gives, or as a JavaScript
 * value that holds it exactly. A list is an array, a struct an array of its
 * fields in order, and a map an array of `[key, value]` pairs.
 *
 * @public
 */
export type RowValue =
  null | string | boolean | number | bigint | Uint8Array | RowValue[];

/**
 * Rows that the source computed and wrote as CSV.
 *
 * @public
 */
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

/**
 * A query for the run's DuckDB to compute, behind the file and web guard.
 *
 * @public
 */
export interface DuckDbResult {
  type: 'duckdb';
  sql: string;
  /**
   * Called for each table that the query needs and DuckDB lacks. Creates it
   * as a table or view, or throws.
   */
  loadTable(name: string): Promise<void>;
}

/**
 * A list is written as a JSON array of strings and nulls.
 *
 * @public
 */
export type CsvColumnType = ValueType | `${ValueType}[]`;

/**
 * Dates and times are written in ISO 8601, with a fraction of any length; a
 * decimal as plain digits, of any length; a blob as `\x` and hex digits.
 *
 * @public
 */
export type ValueType =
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
