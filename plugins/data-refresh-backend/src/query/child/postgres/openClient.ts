import { once } from 'node:events';
import { Client, Connection } from 'pg';
import { parseIntoClientConfig } from 'pg-connection-string';
import type { DatabaseSettings } from '../../sources/databaseSettings';

const CONNECT_TIMEOUT_MS = 30_000;

// Parts of `pg` that its type declarations leave out.
type BackendKey = { processID: number | null; secretKey: number | null };
type CancelConnection = Connection & {
  connect(portOrPath: number | string, host?: string): void;
  cancel(processID: number | null, secretKey: number | null): void;
};

export async function openClient(
  settings: DatabaseSettings,
  timeoutMs: number,
): Promise<Client> {
  const config = parseIntoClientConfig(settings.url);
  const client = new Client({
    ...config,
    ssl: settings.ssl ?? config.ssl ?? false,
    // Without a function, `pg` would look for a missing password in ~/.pgpass.
    password() {
      if (typeof config.password !== 'string' || !config.password) {
        throw new Error('The server wants a password, and the URL has none');
      }
      return config.password;
    },
    fallback_application_name: 'backstage-data-refresh',
    connectionTimeoutMillis: Math.min(timeoutMs, CONNECT_TIMEOUT_MS),
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
  });
  // The statement in progress, or the next, fails with the same cause.
  client.on('error', () => {});
  try {
    await client.connect();
  } catch (error) {
    client.connection.stream.destroy();
    throw error;
  }
  return client;
}

/** Sends the protocol's cancel request, which needs a connection of its own. */
export async function cancelStatement(client: Client): Promise<void> {
  const { host, port, processID, secretKey } = client as Client & BackendKey;
  const connection = new Connection() as CancelConnection;
  connection.on('connect', () => connection.cancel(processID, secretKey));
  if (host.startsWith('/')) {
    connection.connect(`${host}/.s.PGSQL.${port}`);
  } else {
    connection.connect(port, host);
  }
  await once(connection, 'end');
}
