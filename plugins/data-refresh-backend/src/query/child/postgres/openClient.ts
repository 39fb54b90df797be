import { once } from 'node:events';
import { Client, Connection, type ClientConfig } from 'pg';
import { parseIntoClientConfig } from 'pg-connection-string';
import type { DatabaseSettings } from '../../sources/databaseSettings';
import { explainPostgresError } from './explainPostgresError';

const CONNECT_TIMEOUT_MS = 30_000;

// Parts of `pg` that its type declarations leave out.
type BackendKey = { processID: number | null; secretKey: number | null };
type CancelConnection = Connection & {
  connect(portOrPath: number | string, host?: string): void;
  cancel(processID: number | null, secretKey: number | null): void;
};

type Ssl = ClientConfig['ssl'];

const UNVERIFIED = { rejectUnauthorized: false };

// `pg` would take these modes for verify-full. libpq tries both ways, in this order.
const OPTIONAL_TLS: Partial<Record<string, [Ssl, Ssl]>> = {
  prefer: [UNVERIFIED, false],
  allow: [false, UNVERIFIED],
};

const REFUSED_BY_PG_HBA = '28000';

export async function openClient(
  { url, ssl }: DatabaseSettings,
  timeoutMs: number,
): Promise<Client> {
  const config = parseIntoClientConfig(url);
  const ways = OPTIONAL_TLS[new URL(url).searchParams.get('sslmode') ?? ''];
  if (ssl !== undefined || !ways) {
    return connect(config, ssl ?? config.ssl ?? false, timeoutMs);
  }
  try {
    return await connect(config, ways[0], timeoutMs);
  } catch (error) {
    const first = explainPostgresError(error, 'connecting');
    if (
      first.failureClass !== 'ssl_failed' &&
      first.code !== REFUSED_BY_PG_HBA
    ) {
      throw first;
    }
    return connect(config, ways[1], timeoutMs).catch(next => {
      const second = explainPostgresError(next, 'connecting');
      // TLS is optional, so its absence is not the cause to report.
      throw second.failureClass === 'ssl_failed' ? first : second;
    });
  }
}

async function connect(
  config: ClientConfig,
  ssl: Ssl,
  timeoutMs: number,
): Promise<Client> {
  const client = new Client({
    ...config,
    ssl,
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
