import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';
import { parse } from 'pg-connection-string';
import { loginSecrets, type DatabaseSettings } from '../databaseSettings';
import { postgresSettingsSchema } from './postgresSettings';

export const postgresSourceType: QuerySourceType<DatabaseSettings> = {
  type: 'postgres',
  dialect: 'postgres',
  settingsSchema: postgresSettingsSchema,
  driverPath:
    require.resolve('backstage-plugin-data-refresh-backend/postgres-driver'),
  secrets: settings => loginSecrets(settings, parse(settings.url)),
};
