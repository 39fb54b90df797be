import { once } from 'node:events';
import type {
  RowsResult,
  RowValue,
} from 'backstage-plugin-data-refresh-node/driver';
import times from 'lodash/times';
import type { Connection, FieldPacket } from 'mysql2';
import type { QueryPlan } from './planQuery';
import { typeOf } from './readColumn';

/** Runs a query, and reads from the server no faster than its rows are taken. */
export async function streamQuery(
  connection: Connection,
  plan: QueryPlan,
): Promise<RowsResult> {
  // Prepared, since the text protocol rounds a FLOAT to 6 digits.
  const rows = connection
    .execute({ sql: plan.sql, rowsAsArray: true })
    .stream();
  // `mysql2` does not tell a stream that its connection has broken.
  const fail = (error: Error): void => void rows.destroy(error);
  connection.on('error', fail);
  rows.on('close', () => connection.off('error', fail));
  // An early error is thrown later, when the rows are read.
  rows.on('error', () => {});

  const [fields] = (await once(rows, 'fields')) as [FieldPacket[]];
  const columns = plan.columns.map(({ name, conversion }, index) => ({
    name,
    type: conversion?.type ?? typeOf(fields[index]),
  }));

  const indexesOf = (wanted: string): number[] =>
    columns.flatMap(({ type }, index) => (type === wanted ? index : []));
  const timestamps = indexesOf('timestamp');
  const instants = indexesOf('timestamptz');

  let count = 0;
  async function* batches(): RowsResult['batches'] {
    for await (const first of rows) {
      // A batch is the rows that have already arrived.
      const batch: RowValue[][] = [
        first,
        ...times(rows.readableLength, () => rows.read()),
      ];
      for (const row of batch) {
        for (const index of timestamps) {
          row[index] &&= String(row[index]).replace(' ', 'T');
        }
        for (const index of instants) {
          row[index] &&= toInstant(String(row[index]));
        }
      }
      count += batch.length;
      yield batch;
    }
  }
  return { type: 'rows', columns, batches: batches(), rowCount: () => count };
}

function toInstant(epochSeconds: string): string {
  // A TIMESTAMP starts after the epoch, which stands for the zero date.
  if (Number(epochSeconds) === 0) {
    return '0000-00-00T00:00:00Z';
  }
  const [seconds, micros] = epochSeconds.split('.');
  const fraction = `.${micros}`.replace(/\.?0*$/, '');
  return new Date(Number(seconds) * 1000)
    .toISOString()
    .replace('.000', fraction);
}
