import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';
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
  secrets({ url, ssl }) {
    const { password, user, host, database } = toLogin(url);
    const key = typeof ssl === 'object' ? ssl.key : undefined;
    return [url, new URL(url).password, password, user, host, database, key]
      .map(secret => secret ?? '')
      .filter(Boolean);
  },
};
