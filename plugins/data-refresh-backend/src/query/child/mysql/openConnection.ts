import { createConnection, type Connection } from 'mysql2';
import { toLogin, type MysqlSettings } from '../../sources/mysql/mysqlSettings';

const CONNECT_TIMEOUT_MS = 30_000;

export async function openConnection(
  { url, ssl }: MysqlSettings,
  timeoutMs = CONNECT_TIMEOUT_MS,
): Promise<Connection> {
  const connection = createConnection({
    ...toLogin(url),
    // Unless told to, `mysql2` does not check whose certificate it is.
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
 * Ends a connection from another, as the server does not notice that a client
 * has gone until it has rows to send. After a mere KILL QUERY, some statements
 * return as if they had finished.
 */
export async function killConnection(
  { threadId }: Connection,
  settings: MysqlSettings,
): Promise<void> {
  const killer = (await openConnection(settings)).promise();
  try {
    await killer.query('KILL CONNECTION ?', [threadId]);
  } finally {
    await killer.end();
  }
}
