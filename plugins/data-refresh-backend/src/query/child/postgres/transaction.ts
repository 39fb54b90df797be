import {
  SourceError,
  type RemoteDriverContext,
} from 'backstage-plugin-data-refresh-node/driver';
import { escapeLiteral, type Client, type QueryResult } from 'pg';

const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** How a session reads and writes values, once its settings are pinned. */
export interface Pinned {
  standardIntervals: boolean;
}

/** Starts the one transaction in which all of a run's datasets are read, and pins its settings. */
export function begin(
  client: Client,
  context: RemoteDriverContext,
): Promise<Pinned> {
  const timeout = Math.min(Math.ceil(context.timeoutMs), MAX_TIMEOUT_MS);
  return pinSettings(
    client,
    context,
    `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
    SET LOCAL idle_in_transaction_session_timeout = 0;

    -- A shorter limit that the server's administrator has set stays in force.
    SELECT set_config('statement_timeout', least(${timeout}, nullif(
      1000 * extract(epoch FROM current_setting('statement_timeout')::interval), 0
    ))::bigint::text, true);

    -- Without this, a statement outlives a client that was killed. Servers
    -- before version 14, and those on Windows, do not have it.
    SELECT set_config('client_connection_check_interval', '1s', true)
    WHERE current_setting('client_connection_check_interval', true) IS NOT NULL
      AND version() !~ 'Visual C|msvc|mingw';`,
  );
}

/**
 * Pins how values are written, and puts back the server's own way of reading
 * them: the previous dataset's query may have called `set_config`.
 */
export async function pinSettings(
  client: Client,
  { timezone }: RemoteDriverContext,
  before = '',
): Promise<Pinned> {
  const results = (await client.query(`${before}
    SET LOCAL TimeZone = ${escapeLiteral(timezone)};
    SET LOCAL DateStyle TO DEFAULT;
    -- This keeps the order in which day and month are read.
    SET LOCAL DateStyle = ISO;
    SET LOCAL extra_float_digits = 3;
    SET LOCAL bytea_output = hex;
    SET LOCAL client_encoding = UTF8;
    SET LOCAL standard_conforming_strings TO DEFAULT;
    SET LOCAL IntervalStyle TO DEFAULT;
    -- Only sql_standard changes how an interval is read, so only it stays.
    SELECT set_config('IntervalStyle', 'postgres', true)
    WHERE current_setting('IntervalStyle') <> 'sql_standard'
  `)) as unknown as QueryResult[];
  return { standardIntervals: results.at(-1)!.rowCount === 0 };
}

/**
 * Writes a value with intervals in the usual style, in a session that must go
 * on reading them as `sql_standard`. One setting governs both.
 */
export function inUsualIntervalStyle(sql: string): string {
  const style = (name: string): string =>
    `set_config('IntervalStyle', '${name}', true)`;
  return `(ARRAY[${style('postgres')}, ${sql}::text, ${style('sql_standard')}])[2]`;
}

/**
 * A table that is truncated and reloaded, or swapped for a new one, looks empty
 * to a transaction that began earlier. The table's file then differs from the
 * file in the transaction's view of the catalog.
 */
export async function checkNoTableWasReplaced(client: Client): Promise<void> {
  const { rows } = await client.query<{ name: string }>(`
    SELECT l.relation::regclass::text AS name
    FROM pg_catalog.pg_locks l
    LEFT JOIN pg_catalog.pg_class c ON c.oid = l.relation
    WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation'
      AND c.relfilenode IS DISTINCT FROM 0
      AND coalesce(c.relfilenode, 0) <> pg_relation_filenode(l.relation)
      AND pg_get_indexdef(l.relation) IS NULL
  `);
  if (rows.length > 0) {
    throw new SourceError(
      'query_error',
      `Table ${rows[0].name} was replaced while the run was reading. The next run will read the new one`,
    );
  }
}
