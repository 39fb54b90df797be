import { once } from 'node:events';
import type { CsvResult } from 'backstage-plugin-data-refresh-node/driver';
import type { Connection, FieldPacket } from 'mysql2';
import type { QueryPlan } from './planQuery';
import { typeOf } from './readColumn';
import { toCell, type Value } from './toCell';

const CHUNK_LENGTH = 64 * 1024;

/** Runs a query, and reads from the server no faster than its rows are taken. */
export async function streamQuery(
  connection: Connection,
  plan: QueryPlan,
): Promise<CsvResult> {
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

  let count = 0;
  async function* csv(): AsyncIterable<string> {
    let chunk = '';
    for await (const row of rows as AsyncIterable<Value[]>) {
      count++;
      chunk += `${row.map((value, index) => toCell(value, columns[index].type)).join()}\n`;
      if (chunk.length >= CHUNK_LENGTH) {
        yield chunk;
        chunk = '';
      }
    }
    yield chunk;
  }
  return { type: 'csv', columns, csv: csv(), rowCount: () => count };
}
