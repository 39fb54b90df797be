import {
  SourceError,
  type CsvDriverContext,
} from 'backstage-plugin-data-refresh-node/driver';
import { DateTime } from 'luxon';
import type { Connection, QueryError, RowDataPacket } from 'mysql2/promise';

export const ALL_ROWS = '18446744073709551615';

const MAX_TIMEOUT_MS = 2 ** 31 - 1;
const UNKNOWN_TIME_ZONE = 1298;

export interface Session {
  isMariaDb: boolean;
  /** A name that the server knows, or else an offset. */
  timezone: string;
  /** How long the server lets one statement run. */
  limitMs: number;
}

/** Starts the one transaction in which all of a run's datasets are read. */
export async function begin(
  connection: Connection,
  { timezone, timeoutMs }: CsvDriverContext,
): Promise<Session> {
  const [[limit]] = await connection.query<RowDataPacket[]>(
    "SHOW VARIABLES WHERE Variable_name IN ('max_statement_time', 'max_execution_time')",
  );
  const isMariaDb = limit.Variable_name === 'max_statement_time';
  const unitMs = isMariaDb ? 1000 : 1;
  // A shorter limit that the server's administrator has set stays in force.
  const limitMs = Math.ceil(
    Math.min(timeoutMs, limit.Value * unitMs || MAX_TIMEOUT_MS),
  );
  const session = {
    isMariaDb,
    limitMs,
    timezone: await findTimezone(connection, timezone),
  };

  await connection.query(
    'SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY',
  );
  await connection.query('START TRANSACTION WITH CONSISTENT SNAPSHOT');
  await connection.query(`SET ${limit.Variable_name} = ?, wait_timeout = ?`, [
    limitMs / unitMs,
    // The connection is idle while a dataset is being stored.
    Math.ceil(timeoutMs / 1000),
  ]);
  return session;
}

/**
 * Resets the settings that change or cut a result. The previous dataset's
 * query may have called a function that changed them.
 */
export async function pinSettings(
  connection: Connection,
  { timezone }: Session,
): Promise<void> {
  await connection.query(
    `SET NAMES utf8mb4, time_zone = ?, sql_select_limit = ${ALL_ROWS},
      group_concat_max_len = 1024 * 1024 * 1024, max_error_count = 65535, sql_notes = 0`,
    [timezone],
  );
}

/** A server knows zones by name only once its time zone tables are loaded. */
async function findTimezone(
  connection: Connection,
  name: string,
): Promise<string> {
  const offset = DateTime.now().setZone(name).toFormat('ZZ');
  for (const timezone of [name, offset]) {
    try {
      await connection.query('SET time_zone = ?', [timezone]);
      return timezone;
    } catch (error) {
      if ((error as QueryError).errno !== UNKNOWN_TIME_ZONE) {
        throw error;
      }
    }
  }
  throw new SourceError(
    'query_error',
    `The server knows neither the time zone ${name} nor its offset. Load the server's time zone tables`,
  );
}
