import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';
import { parse } from 'pg-connection-string';
import {
  postgresSettingsSchema,
  type PostgresSettings,
} from './postgresSettings';

export const postgresSourceType: QuerySourceType<PostgresSettings> = {
  type: 'postgres',
  dialect: 'postgres',
  settingsSchema: postgresSettingsSchema,
  driverPath:
    require.resolve('backstage-plugin-data-refresh-backend/postgres-driver'),
  secrets({ url, ssl }) {
    const { password, user, host, database } = parse(url);
    const key = typeof ssl === 'object' ? ssl.key : undefined;
    return [url, new URL(url).password, password, user, host, database, key]
      .map(secret => secret ?? '')
      .filter(Boolean);
  },
};
