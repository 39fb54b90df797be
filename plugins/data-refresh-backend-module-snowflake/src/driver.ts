import {
  metadataResult,
  readMetadataRequest,
  type RemoteDriver,
} from 'backstage-plugin-data-refresh-node/driver';
import type { SnowflakeSettings } from './settings';
import { checkIsQuery } from './child/checkIsQuery';
import { readMetadata } from './child/readMetadata';
import { Session } from './child/Session';

/** Runs in the child process, the only place where Snowflake's client is loaded. */
export const driver: RemoteDriver<SnowflakeSettings> = {
  remote: true,
  async connect(settings, context) {
    const session = new Session(settings, context);
    await session.open();
    return {
      async query(sql) {
        const table = readMetadataRequest(sql);
        if (table) {
          return metadataResult(await readMetadata(session, table));
        }
        checkIsQuery(sql);
        return session.query(sql);
      },
      close: () => session.close(),
    };
  },
};
