import { createConnection, type Connection } from 'mysql2';
import type { DatabaseSettings } from '../../sources/databaseSettings';
import { toLogin } from '../../sources/mysql/mysqlSettings';

const CONNECT_TIMEOUT_MS = 30_000;

export async function openConnection(
  { url, ssl }: DatabaseSettings,
  timeoutMs = CONNECT_TIMEOUT_MS,
): Promise<Connection> {
  const connection = createConnection({
    ...toLogin(url),
    // By default `mysql2` does not check the certificate's host name.
    ssl: ssl
      ? { ...(ssl === true ? {} : ssl), verifyIdentity: true }
      : undefined,
    // MySQL's sign-in without TLS trusts a key that anyone on the path can swap.
    allowPublicKeyRetrieval: ssl === false,
    connectTimeout: Math.min(timeoutMs, CONNECT_TIMEOUT_MS),
    keepAliveInitialDelay: 30_000,
    connectAttributes: { program_name: 'backstage-data-refresh' },
    // IGNORE_SPACE would make reserved words of names such as `count`.
    flags: ['-LOCAL_FILES', '-IGNORE_SPACE'],
    supportBigNumbers: true,
    bigNumberStrings: true,
    dateStrings: true,
    jsonStrings: true,
  });
  // The statement in progress, or the next, fails with the same cause.
  connection.on('error', () => {});
  try {
    await connection.promise().connect();
  } catch (error) {
    connection.destroy();
    throw error;
  }
  return connection;
}

/**
 * The server notices a closed client only when sending rows, so a second
 * connection kills the first. After KILL QUERY, some statements would return as
 * if they had finished.
 */
export async function killConnection(
  { threadId }: Connection,
  settings: DatabaseSettings,
): Promise<void> {
  const killer = (await openConnection(settings)).promise();
  try {
    await killer.query('KILL CONNECTION ?', [threadId]);
  } finally {
    await killer.end();
  }
}
