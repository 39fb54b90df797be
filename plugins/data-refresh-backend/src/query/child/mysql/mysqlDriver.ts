import type {
  RemoteDriver,
  RowsResult,
} from 'backstage-plugin-data-refresh-node/driver';
import { checkComplete, clearWarnings } from './checkComplete';
import { checkZone } from './checkZone';
import { explainMysqlError } from './explainMysqlError';
import type { DatabaseSettings } from '../../sources/databaseSettings';
import { killConnection, openConnection } from './openConnection';
import { planQuery } from './planQuery';
import { begin, pinSettings, type Session } from './session';
import { streamQuery } from './streamQuery';
import { trimStatement } from './trimStatement';
import { watchTables } from './watchTables';

export const mysqlDriver: RemoteDriver<DatabaseSettings> = {
  remote: true,
  async connect(settings, context) {
    const connection = await openConnection(settings, context.timeoutMs).catch(
      error => Promise.reject(explainMysqlError(error, 'connecting')),
    );
    const commands = connection.promise();
    let session: Session | undefined;
    let checkTablesUnchanged: (() => Promise<void>) | undefined;
    let queriesLeft = context.queries.length;
    let isBusy = false;

    let killed: Promise<void> | undefined;
    const kill = (): void => {
      // If this fails, the server's own time limit still ends the statement.
      killed ??= killConnection(connection, settings).catch(() => {});
    };
    context.signal.addEventListener('abort', kill);

    async function read(sql: string): Promise<RowsResult> {
      const current = (session ??= await begin(commands, context));
      await pinSettings(commands, current);
      checkTablesUnchanged ??= await watchTables(commands, context.queries);
      const plan = await planQuery(commands, trimStatement(sql), current);
      if (current.unknownZone) {
        await checkZone(commands, sql, plan, current.unknownZone);
      }
      await clearWarnings(commands);
      const startedAt = performance.now();
      const result = await streamQuery(connection, plan);

      async function* batches(): RowsResult['batches'] {
        try {
          yield* result.batches;
          await checkComplete(commands, current, performance.now() - startedAt);
          if (--queriesLeft === 0) {
            await checkTablesUnchanged?.();
          }
          isBusy = false;
        } catch (error) {
          throw explainMysqlError(error, 'reading');
        }
      }
      return { ...result, batches: batches() };
    }

    return {
      query(sql) {
        isBusy = true;
        return read(sql).catch(error =>
          Promise.reject(explainMysqlError(error, 'reading')),
        );
      },
      async close() {
        context.signal.removeEventListener('abort', kill);
        if (isBusy || killed) {
          kill();
          await killed;
          connection.destroy();
        } else {
          await commands.end();
        }
      },
    };
  },
};
