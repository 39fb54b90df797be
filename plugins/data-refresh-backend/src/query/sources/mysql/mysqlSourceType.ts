import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';
import { loginSecrets } from '../loginSecrets';
import {
  mysqlSettingsSchema,
  toLogin,
  type MysqlSettings,
} from './mysqlSettings';

export const mysqlSourceType: QuerySourceType<MysqlSettings> = {
  type: 'mysql',
  dialect: 'mysql',
  settingsSchema: mysqlSettingsSchema,
  driverPath:
    require.resolve('backstage-plugin-data-refresh-backend/mysql-driver'),
  secrets: settings => loginSecrets(settings, toLogin(settings.url)),
};
