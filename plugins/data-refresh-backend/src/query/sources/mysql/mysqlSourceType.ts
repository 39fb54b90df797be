import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';
import { pick } from 'lodash';
import { loginSecrets, type DatabaseSettings } from '../databaseSettings';
import { mysqlSettingsSchema, toLogin } from './mysqlSettings';
import { privilegesQuery } from './privilegesQuery';

export const mysqlSourceType: QuerySourceType<DatabaseSettings> = {
  type: 'mysql',
  dialect: 'mysql',
  settingsSchema: mysqlSettingsSchema,
  driverPath:
    require.resolve('backstage-plugin-data-refresh-backend/mysql-driver'),
  address: ({ url }) => pick(toLogin(url), 'host', 'port', 'database'),
  privilegesQuery,
  secrets: settings => loginSecrets(settings, toLogin(settings.url)),
};
