import type { z } from 'zod';
import type { Dialect } from './Dialect';

/**
 * One named query of a dashboard.
 *
 * @public
 */
export interface DatasetQuery {
  name: string;
  sql: string;
}

/**
 * What a source type is given to get a run's input ready.
 *
 * @public
 */
export interface StagingContext {
  datasets: DatasetQuery[];
  /** An empty folder that is deleted after the run. */
  directory: string;
  signal: AbortSignal;
}

/**
 * The names of the dialects that the plugin brings.
 *
 * @public
 */
export type SqlDialect = 'postgres' | 'mysql' | 'duckdb';

/**
 * What HTTP clients read to find a proxy, for a type's `environment`.
 *
 * @public
 */
export const PROXY_VARIABLES: readonly string[] = [
  'HTTP_PROXY',
  'HTTPS_PROXY',
  'NO_PROXY',
  'http_proxy',
  'https_proxy',
  'no_proxy',
  'NODE_USE_ENV_PROXY',
];

/**
 * A kind of source that dashboards query, such as `postgres`.
 *
 * @public
 */
export interface QuerySourceType<TSettings = unknown> {
  /** The `type` that selects it under `dataRefresh.sources`. */
  type: string;
  /** Validates a source's keys, apart from those that every source has. */
  settingsSchema: z.ZodType<TSettings>;
  /**
   * The resolved path of the module that reads from the source. It is loaded
   * in a child process, where functions from this one cannot be sent.
   */
  driverPath: string;
  /**
   * The SQL that built-in checks are written in for it. Without one, its checks
   * must bring their own SQL.
   */
  dialect?: Dialect | SqlDialect;
  /**
   * The exact names of the backend's environment variables that the driver
   * needs, such as a proxy's or a cloud identity's. It gets no others.
   */
  environment?(settings: TSettings): readonly string[];
  /**
   * For `doctor`: a query of one row that says what the account may do. Its
   * columns `administers`, `changes` and `creates` count grants of each kind.
   * `has_role` is 1 if there may be grants that the query cannot see.
   */
  privilegesQuery?: string;
  /**
   * For a source that sees more than a dashboard's roles should reveal: the
   * groups and users who alone, with the admins, may read what it yields.
   */
  readers?(settings: TSettings): string[];
  /** Where it connects, by which other tools' names for its tables are recognised. */
  address?(settings: TSettings): {
    host: string;
    port?: number;
    database?: string;
  };
  /** The queries that show that a source works. By default `select 1`. */
  probes?(settings: TSettings): DatasetQuery[];
  /** Passwords, hosts, user and database names, to remove from messages. */
  secrets(settings: TSettings): string[];
  /**
   * Runs in the backend before each run, for work that needs Backstage's
   * services. The driver receives the result, as JSON, in place of the settings.
   */
  stage?(settings: TSettings, context: StagingContext): Promise<unknown>;
}
