import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import type { Connection, RowDataPacket } from 'mysql2/promise';
import type { Session } from './session';

// A cut GROUP_CONCAT, a value over max_allowed_packet that became NULL, an
// interruption, and MariaDB's limits on rows examined and on recursion.
const INCOMPLETE = [1260, 1301, 1317, 1931];

/** Refuses a result that the server cut short and yet ended without an error. */
export async function checkComplete(
  connection: Connection,
  { limitMs }: Session,
  elapsedMs: number,
): Promise<void> {
  // At the time limit, SLEEP and BENCHMARK return as if they had finished.
  if (elapsedMs >= limitMs) {
    throw new SourceError(
      'connection_timeout',
      'The statement reached its time limit',
    );
  }
  const [warnings] = await connection.query<RowDataPacket[]>('SHOW WARNINGS');
  const warning = warnings.find(({ Code }) => INCOMPLETE.includes(Code));
  if (warning) {
    throw new SourceError('query_error', warning.Message);
  }
}
