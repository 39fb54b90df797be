import {
  SourceError,
  type SourceFailureClass,
} from 'backstage-plugin-data-refresh-node/driver';
import type { QueryError } from 'mysql2';

// By number, since `mysql2` gives MariaDB's errors wrong names or none.
const SERVER_CLASSES: [SourceFailureClass, number[]][] = [
  // No such database, column, table, table in a schema, or base of a view.
  ['schema_drift', [1049, 1054, 1146, 1109, 1356]],
  // A lock wait, and the time limits of MariaDB and MySQL.
  ['connection_timeout', [1205, 1969, 3024]],
  // Too many connections, a shutdown, and a connection that was killed or idle.
  ['connection_unreachable', [1040, 1203, 1226, 1053, 1927, 4031]],
  ['ssl_failed', [3159]],
];

const CLIENT_CLASSES: [SourceFailureClass, RegExp][] = [
  [
    'ssl_failed',
    /SSL|TLS|CERT|UNABLE_TO_(VERIFY|GET_ISSUER)|^EPROTO$|PUBLIC_KEY/,
  ],
  ['connection_auth', /AUTH|PASSWORD/],
  ['connection_timeout', /ETIMEDOUT/],
];

/** Classifies a server or connection error from `mysql2`. */
export function explainMysqlError(
  error: unknown,
  phase: 'connecting' | 'reading',
): SourceError {
  if (error instanceof SourceError) {
    return error;
  }
  const { message, code, errno = 0 } = error as QueryError;
  // The numbers of the operating system's errors are negative.
  if (errno <= 0) {
    const known = CLIENT_CLASSES.find(([, pattern]) => pattern.test(code));
    // A socket that times out in the middle of a query has broken.
    const broke = phase === 'reading' && code === 'ETIMEDOUT';
    return new SourceError(
      known && !broke ? known[0] : 'connection_unreachable',
      message,
      { code },
    );
  }

  const known = SERVER_CLASSES.find(([, numbers]) => numbers.includes(errno));
  const failureClass = known?.[0] ?? 'query_error';
  const isRefusedSignIn =
    phase === 'connecting' &&
    ['schema_drift', 'query_error'].includes(failureClass);
  return new SourceError(
    isRefusedSignIn ? 'connection_auth' : failureClass,
    message,
    { code: String(errno) },
  );
}
