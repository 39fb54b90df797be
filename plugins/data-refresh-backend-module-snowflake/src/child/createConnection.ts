import type * as Snowflake from 'snowflake-sdk';
import { readPrivateKey } from '../readPrivateKey';
import type { SnowflakeSettings } from '../settings';

// Merely loading the client probes three clouds' metadata services, unless
// these are set first. So it is not imported at the top.
Object.assign(process.env, {
  SNOWFLAKE_DISABLE_PLATFORM_DETECTION: 'true',
  SNOWFLAKE_DISABLE_MINICORE: 'true',
  SF_TELEMETRY_DISABLE_CONNECTION_SHAPE: 'true',
});
const snowflake: typeof Snowflake = require('snowflake-sdk');

// It would log to a file in the working directory.
snowflake.configure({ logLevel: 'OFF', disableOCSPChecks: true });

function signInOptions(
  settings: SnowflakeSettings,
): Partial<Snowflake.ConnectionOptions> {
  const { token, oauth } = settings;
  if (oauth) {
    return {
      authenticator: 'OAUTH_CLIENT_CREDENTIALS',
      oauthTokenRequestUrl: oauth.tokenUrl,
      oauthHttpAllowed: oauth.tokenUrl.startsWith('http:'),
      oauthClientId: oauth.clientId,
      oauthClientSecret: oauth.clientSecret,
      oauthScope: oauth.scope,
    };
  }
  return token
    ? { authenticator: 'PROGRAMMATIC_ACCESS_TOKEN', token }
    : { authenticator: 'SNOWFLAKE_JWT', privateKey: readPrivateKey(settings) };
}

/** A connection that has not yet signed in. */
export function createConnection(
  settings: SnowflakeSettings,
  entityRef: string | undefined,
): Snowflake.Connection {
  const { account, url, username, role, warehouse, database, schema } =
    settings;
  return snowflake.createConnection({
    account,
    accessUrl: url,
    username,
    role,
    warehouse,
    database,
    schema,
    ...signInOptions(settings),
    application: 'DataRefresh',
    queryTag: JSON.stringify({ app: 'data-refresh', dashboard: entityRef }),
    // The client would try for minutes, and a run has retries of its own.
    sfRetryMaxLoginRetries: 1,
  });
}
