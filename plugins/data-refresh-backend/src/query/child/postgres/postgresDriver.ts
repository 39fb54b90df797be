import type {
  CsvResult,
  RemoteDriver,
} from 'backstage-plugin-data-refresh-node/driver';
import type { Client } from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import type { DatabaseSettings } from '../../sources/databaseSettings';
import { describeStatement } from './describeStatement';
import { explainPostgresError } from './explainPostgresError';
import { cancelStatement } from './openClient';
import { readColumn } from './readColumn';
import { Session } from './Session';
import {
  begin,
  checkNoTableWasReplaced,
  inUsualIntervalStyle,
  pinSettings,
  type Pinned,
} from './transaction';
import { trimStatement } from './trimStatement';

export const postgresDriver: RemoteDriver<DatabaseSettings> = {
  remote: true,
  async connect(settings, context) {
    const session = await Session.open(settings, context.timeoutMs).catch(
      error => Promise.reject(explainPostgresError(error, 'connecting')),
    );
    const { client } = session;
    let cancelled: Promise<void> | undefined;
    const cancel = (): void => {
      // If the request is lost, the server still notices the connection close.
      cancelled ??= cancelStatement(client).catch(() => {});
    };
    context.signal.addEventListener('abort', cancel);

    // A pooler may accept a sign-in and have no server, which only a statement shows.
    let untouched: Pinned | undefined;
    try {
      untouched = await begin(client, context);
    } catch (error) {
      context.signal.removeEventListener('abort', cancel);
      await session.end();
      throw explainPostgresError(error, 'reading');
    }

    let midQuery = false;
    return {
      async query(sql) {
        midQuery = true;
        try {
          const pinned = untouched ?? (await pinSettings(client, context));
          untouched = undefined;
          return await copyOut(client, trimStatement(sql), pinned, () => {
            midQuery = false;
          });
        } catch (error) {
          throw explainPostgresError(error, 'reading');
        }
      },
      async close() {
        context.signal.removeEventListener('abort', cancel);
        await cancelled;
        const keep = context.mayKeepConnection && !midQuery && !cancelled;
        await (keep ? session.release() : session.end());
      },
    };
  },
};

async function copyOut(
  client: Client,
  statement: string,
  { standardIntervals }: Pinned,
  onEnd: () => void,
): Promise<CsvResult> {
  const fields = await describeStatement(client, statement);
  const cells = fields.map((_, index) => `c${index}`);
  const columns = fields.map(({ name, dataTypeID }, index) => ({
    name,
    ...readColumn(cells[index], dataTypeID),
  }));
  const restyled = columns.filter(
    ({ type }) => standardIntervals && type.startsWith('interval'),
  );
  const outputs = columns.map(column =>
    restyled.includes(column) ? inUsualIntervalStyle(column.sql) : column.sql,
  );
  // OFFSET has a row computed in full before the style changes.
  const rows = restyled.length > 0 ? '(TABLE dataset OFFSET 0) d' : 'dataset';
  const copy = copyTo(`COPY (
    WITH dataset(${cells.join()}) AS (\n${statement}\n)
    SELECT ${outputs.join()} FROM ${rows}
  ) TO STDOUT (FORMAT csv, ENCODING 'UTF8')`);

  async function* csv(): AsyncIterable<Buffer> {
    try {
      yield* client.query(copy);
      await checkNoTableWasReplaced(client);
      onEnd();
    } catch (error) {
      throw explainPostgresError(error, 'reading');
    }
  }
  return {
    type: 'csv',
    columns: columns.map(({ name, type }) => ({ name, type })),
    csv: csv(),
    rowCount: () => copy.rowCount,
  };
}
