import {
  SourceError,
  type RemoteDriverContext,
} from 'backstage-plugin-data-refresh-node/driver';
import memoize from 'lodash/memoize';
import range from 'lodash/range';
import { DateTime, IANAZone } from 'luxon';
import type { Connection, QueryError, RowDataPacket } from 'mysql2/promise';
import { DAY } from '../../../platform/time';

export const ALL_ROWS = '18446744073709551615';

const MAX_TIMEOUT_MS = 2 ** 31 - 1;
const UNKNOWN_TIME_ZONE = 1298;

export interface Session {
  isMariaDb: boolean;
  /** A name that the server knows, or else an offset. */
  timezone: string;
  /** The source's zone, if its clocks change and the session has only today's offset. */
  unknownZone?: string;
  /** How long the server lets one statement run. */
  limitMs: number;
}

/** Whether a zone has had more than one offset in this century. */
const changesOffset = memoize((name: string): boolean => {
  const zone = IANAZone.create(name);
  const offsets = range(
    Date.UTC(2000, 0),
    Date.now() + 365 * DAY,
    90 * DAY,
  ).map(time => zone.offset(time));
  return new Set(offsets).size > 1;
});

/** Starts the one transaction in which all of a run's datasets are read. */
export async function begin(
  connection: Connection,
  { timezone, timeoutMs }: RemoteDriverContext,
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
  const known = await findTimezone(connection, timezone);
  const session = {
    isMariaDb,
    limitMs,
    timezone: known,
    unknownZone:
      known !== timezone && changesOffset(timezone) ? timezone : undefined,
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
 * query may have called a function that changed them. A division by zero gives
 * NULL in any mode, and its warnings would crowd out those that matter.
 */
export async function pinSettings(
  connection: Connection,
  { timezone }: Session,
): Promise<void> {
  await connection.query(
    `SET NAMES utf8mb4, time_zone = ?, sql_select_limit = ${ALL_ROWS},
      group_concat_max_len = 1024 * 1024 * 1024, sql_notes = 0,
      sql_mode = REPLACE(@@sql_mode, 'ERROR_FOR_DIVISION_BY_ZERO', '')`,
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
