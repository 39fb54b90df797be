import {
  PROXY_VARIABLES,
  type QuerySourceType,
} from 'backstage-plugin-data-refresh-node';
import { dialect } from './dialect';
import { settingsSchema, type SnowflakeSettings } from './settings';

// The view covers one database, so `has_role` admits that there may be more.
const privilegesQuery = `
select
  iff(
    is_role_in_session('SYSADMIN') or is_role_in_session('USERADMIN'), 1, 0
  ) as "administers",
  count_if(
    privilege_type in ('INSERT', 'UPDATE', 'DELETE', 'TRUNCATE', 'OWNERSHIP')
  ) as "changes",
  count_if(privilege_type like 'CREATE %') as "creates",
  1 as "has_role"
from information_schema.object_privileges
where grantee in (select role_name from information_schema.enabled_roles)`;

/** The `snowflake` source type. */
export const snowflakeSourceType: QuerySourceType<SnowflakeSettings> = {
  type: 'snowflake',
  settingsSchema,
  driverPath:
    require.resolve('backstage-plugin-data-refresh-backend-module-snowflake/driver'),
  dialect,
  environment: () => PROXY_VARIABLES,
  privilegesQuery,
  address: ({ account, database }) => ({ host: account, database }),
  secrets: settings =>
    [
      new URL(settings.url).hostname,
      settings.account,
      settings.username,
      settings.database,
      settings.privateKey,
      settings.privateKeyPassphrase,
      settings.token,
      settings.oauth?.clientSecret,
    ].flatMap(secret => secret ?? []),
};
