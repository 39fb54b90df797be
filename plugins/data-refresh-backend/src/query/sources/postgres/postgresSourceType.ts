import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';
import { parse } from 'pg-connection-string';
import {
  databaseSchema,
  loginSecrets,
  parseDatabaseUrl,
  type DatabaseSettings,
} from '../databaseSettings';
import { privilegesQuery } from './privilegesQuery';

const SSL_MODES = [
  'disable',
  'allow',
  'prefer',
  'require',
  'verify-ca',
  'verify-full',
];

const postgresSettingsSchema = databaseSchema(problemWith);

function problemWith(text: string): string | undefined {
  const url = parseDatabaseUrl(text);
  if (!url || !/^postgres(ql)?:$/.test(url.protocol)) {
    return 'Expected postgres://user:password@host:5432/database, with special characters percent-encoded';
  }
  if (!url.username && !url.searchParams.has('user')) {
    return 'The URL names no user';
  }
  const mode = url.searchParams.get('sslmode');
  if (mode && ![...SSL_MODES, 'no-verify'].includes(mode)) {
    return `The URL's sslmode must be one of ${SSL_MODES.join(', ')}`;
  }
  if (['sslrootcert', 'sslcert', 'sslkey'].some(k => url.searchParams.has(k))) {
    return 'Give certificates as ssl.ca, ssl.cert and ssl.key, not in the URL';
  }
  return undefined;
}

export const postgresSourceType: QuerySourceType<DatabaseSettings> = {
  type: 'postgres',
  dialect: 'postgres',
  settingsSchema: postgresSettingsSchema,
  driverPath:
    require.resolve('backstage-plugin-data-refresh-backend/postgres-driver'),
  address({ url }) {
    const { host, port, database, user } = parse(url);
    return {
      host: host!,
      port: Number(port) || undefined,
      database: database || user,
    };
  },
  privilegesQuery,
  secrets: settings => loginSecrets(settings, parse(settings.url)),
};
