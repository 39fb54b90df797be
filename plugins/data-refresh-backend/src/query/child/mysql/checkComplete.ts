import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import type { Connection, RowDataPacket } from 'mysql2/promise';
import type { Session } from './session';

// Warnings that leave every value as the query asks for it. Any other, known or
// not, may mean that a value was cut, coerced or replaced by NULL.
const HARMLESS = [
  // A name that is ambiguous in GROUP BY or is also a built-in function's.
  1052, 1585,
  // NULL for a division by zero, or for the logarithm of a number that has none.
  1365,
  3020,
  // An index, a hint or an optimisation that was not used.
  1739, 3123, 3124, 3125, 3126, 3127, 3128, 3170,
];
const DEPRECATION = / will be .* in a future release/;

/** MariaDB keeps earlier warnings until a statement reads a table. */
export async function clearWarnings(connection: Connection): Promise<void> {
  await connection.query('SELECT 1 FROM (SELECT 1) AS one');
}

/** Refuses a result that the server cut or coerced, and yet ended without an error. */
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
  const warning = warnings.find(
    ({ Code, Message }) =>
      !HARMLESS.includes(Code) && !DEPRECATION.test(Message),
  );
  if (warning) {
    throw new SourceError(
      'query_error',
      `The server cut or coerced a value: ${warning.Message}. Correct the data, or have the query convert or leave out such values`,
    );
  }
  const [[total]] = await connection.query<RowDataPacket[]>(
    'SHOW COUNT(*) WARNINGS',
  );
  if (Number(Object.values(total)[0]) > warnings.length) {
    throw new SourceError(
      'query_error',
      `The query gave more warnings than the server lists (max_error_count), so a value may have been cut. ${warnings[0]?.Message ?? ''}`,
    );
  }
}
