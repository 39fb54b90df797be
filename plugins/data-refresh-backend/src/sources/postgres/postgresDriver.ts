import {
  SourceError,
  type CsvResult,
  type QueryDriver,
} from 'backstage-plugin-data-refresh-node/driver';
import type { Client } from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import { describeStatement } from './describeStatement';
import { explainPostgresError } from './explainPostgresError';
import { cancelStatement, openClient } from './openClient';
import type { PostgresSettings } from './postgresSettings';
import { readColumn } from './readColumn';
import { begin, checkNoTableWasReplaced, pinSettings } from './transaction';
import { trimStatement } from './trimStatement';

export const postgresDriver: QueryDriver<PostgresSettings> = {
  async connect(settings, context) {
    const client = await openClient(settings, context.timeoutMs).catch(error =>
      Promise.reject(explainPostgresError(error, 'connecting')),
    );
    let cancelled: Promise<void> | undefined;
    const cancel = (): void => {
      // If the request is lost, the server still notices the connection close.
      cancelled ??= cancelStatement(client).catch(() => {});
    };
    context.signal.addEventListener('abort', cancel);

    let begun: Promise<void> | undefined;
    return {
      async query(sql) {
        try {
          await (begun ??= begin(client, context));
          await pinSettings(client, context);
          return await copyOut(client, trimStatement(sql));
        } catch (error) {
          throw explain(error);
        }
      },
      async close() {
        context.signal.removeEventListener('abort', cancel);
        await cancelled;
        await client.end();
      },
    };
  },
};

async function copyOut(client: Client, statement: string): Promise<CsvResult> {
  const fields = await describeStatement(client, statement);
  const cells = fields.map((_, index) => `c${index}`);
  const columns = fields.map(({ name, dataTypeID }, index) => ({
    name,
    ...readColumn(cells[index], dataTypeID),
  }));
  const copy = copyTo(`COPY (
    WITH dataset(${cells.join()}) AS (\n${statement}\n)
    SELECT ${columns.map(column => column.sql).join()} FROM dataset
  ) TO STDOUT (FORMAT csv, ENCODING 'UTF8')`);

  async function* csv(): AsyncIterable<Buffer> {
    try {
      yield* client.query(copy);
      await checkNoTableWasReplaced(client);
    } catch (error) {
      throw explain(error);
    }
  }
  return {
    type: 'csv',
    columns: columns.map(({ name, type }) => ({ name, type })),
    csv: csv(),
    rowCount: () => copy.rowCount,
  };
}

function explain(error: unknown): SourceError {
  return error instanceof SourceError
    ? error
    : explainPostgresError(error, 'reading');
}
