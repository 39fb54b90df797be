/**
 * How a tool reaches a database, by which its tables are matched to a source.
 *
 * @public
 */
export interface ConnectionHint {
  /** Such as `postgres`, `mysql` or `snowflake`. */
  kind?: string;
  host?: string;
  port?: number;
}

/**
 * Where a table is, or where the names in a query are looked up.
 *
 * @public
 */
export interface TablePlace {
  /** A name under `dataRefresh.sources`. Give this or `connection`. */
  source?: string;
  connection?: ConnectionHint;
  database?: string;
  schema?: string;
}

/**
 * A table or view, spelt as its warehouse stores the name, without quotes.
 *
 * @public
 */
export interface TableName extends TablePlace {
  name: string;
}

/**
 * A query whose tables are still to be found. It is never run.
 *
 * @public
 */
export interface DiscoveredQuery extends TablePlace {
  sql: string;
}

/**
 * - `reported`: its results are posted to its project.
 * - `watched`: it is this target of the project's source.
 * - `live`: it has no runs, and is judged by what it reads.
 * - `static`: it has no deadline.
 *
 * @public
 */
export type DiscoveredRefresh<TTarget = unknown> =
  | { kind: 'reported' | 'live' | 'static' }
  | { kind: 'watched'; target: TTarget };

/**
 * One thing that a tool knows of. It becomes an entity in the catalog.
 *
 * @public
 */
export interface DiscoveredItem<TTarget = unknown> {
  /** The tool's own id, which lasts through a rename. */
  id: string;
  /** Any text. The entity's name is made from it once, and then stays. */
  name: string;
  type: 'table' | 'job' | 'dashboard';
  title?: string;
  description?: string;
  tags?: string[];
  links?: { url: string; title?: string }[];
  /** As the tool names them, the most fitting first: names, addresses or entity refs. */
  owners?: string[];
  refresh: DiscoveredRefresh<TTarget>;
  /** As `spec.refresh.schedule` is written. It comes before the project's schedules. */
  schedule?: unknown;
  /** As in `spec.refresh`. They come before the project's. */
  tier?: unknown;
  runbook?: unknown;
  /** As in `spec.refresh`. It comes before the project's. */
  objective?: unknown;
  /** The tool is not running it. */
  switchedOff?: boolean;
  /** It is left out unless something that is kept reads it. */
  onlyIfRead?: boolean;
  /** The ids of the items of the same listing that it reads. */
  reads?: string[];
  /** The table that it is. */
  table?: TableName;
  readsTables?: TableName[];
  writesTables?: TableName[];
  queries?: DiscoveredQuery[];
  /** A sentence that says why some of what it reads cannot be worked out. Anyone may see it. */
  unknownReads?: string;
  /** Its parts that can show a warning of their own, such as a dashboard's datasets. */
  parts?: DiscoveredPart[];
}

/**
 * Some of what an item reads. Several items may share a part.
 *
 * @public
 */
export type DiscoveredPart = Pick<
  DiscoveredItem,
  'id' | 'readsTables' | 'queries'
>;

/**
 * What a tool has. Drafts and unpublished dashboards are not part of it.
 *
 * @public
 */
export interface Listing<TTarget = unknown> {
  items: DiscoveredItem<TTarget>[];
  /** False if anything may be missing. Nothing is then removed. */
  complete: boolean;
}
