import {
  PROXY_VARIABLES,
  type QuerySourceType,
} from 'backstage-plugin-data-refresh-node';
import { settingsSchema, type TrinoSettings } from './settings';
import { trinoDialect } from './trinoDialect';

export const trinoSourceType: QuerySourceType<TrinoSettings> = {
  type: 'trino',
  settingsSchema,
  driverPath:
    require.resolve('backstage-plugin-data-refresh-backend-module-trino/driver'),
  dialect: trinoDialect,
  environment: () => PROXY_VARIABLES,
  address({ url, catalog }) {
    const { hostname, port } = new URL(url);
    return {
      host: hostname,
      port: Number(port) || undefined,
      database: catalog,
    };
  },
  // Trino answers `select 1` whether or not the catalog exists.
  probes: ({ catalog }) => [
    {
      name: 'connection',
      sql: catalog
        ? 'select 1 as ok from information_schema.schemata limit 1'
        : 'select 1 as ok',
    },
  ],
  secrets: ({ url, username, password, token }) =>
    [url, new URL(url).hostname, username, password, token].flatMap(
      secret => secret ?? [],
    ),
};
