import { randomUUID } from 'node:crypto';
import { createMockDirectory } from '@backstage/backend-test-utils';
import knexFactory from 'knex';
import { writeSettled } from '../query/engine/__testUtils__/filesSource';
import { describeWithMysql, mysqlUrl } from './mysql';
import { describeWithPostgres, postgresUrl } from './postgres';
import { ALLOWED } from './TestPortal';

/** The one table that tests load. Its names need quoting in every engine. */
export const COLUMNS = {
  id: 'bigint',
  day: 'date',
  'Loaded at': 'timestamp',
  instant: 'timestamptz',
  group: 'text',
  amount: 'decimal',
};

const NAMES = Object.keys(COLUMNS);

/** A database of its own on a server, with the table `order`. */
function onServer(type, client, serverUrl, types) {
  const name = `w${randomUUID().replaceAll('-', '')}`;
  const url = Object.assign(new URL(serverUrl ?? 'a://b'), {
    pathname: name,
  }).href;
  let server;
  let db;
  beforeAll(async () => {
    server = knexFactory({ client, connection: serverUrl });
    await server.raw(`create database ${name}`);
    db = knexFactory({ client, connection: url });
    await db.schema.createTable('order', table =>
      Object.entries(COLUMNS).forEach(([column, kind]) =>
        table.specificType(column, types[kind] ?? kind),
      ),
    );
  });
  afterAll(async () => {
    await db.destroy();
    await server.raw(`drop database ${name}`);
    await server.destroy();
  });
  return {
    source: { type, url, allowedLocations: ALLOWED },
    load: rows =>
      db.transaction(async tx => {
        await tx.raw(
          type === 'mysql'
            ? "set time_zone = '+00:00'"
            : "set timezone = 'UTC'",
        );
        await tx('order').delete();
        await tx.batchInsert('order', rows);
      }),
    execute: sql => db.raw(sql),
    /** Resolves to a function that brings the column back. */
    async dropColumn(column) {
      await db.schema.alterTable('order', table => table.dropColumn(column));
      return () =>
        db.schema.alterTable('order', table =>
          table.specificType(column, types[COLUMNS[column]] ?? COLUMNS[column]),
        );
    },
  };
}

export const postgresWarehouse = () =>
  onServer('postgres', 'pg', postgresUrl, { decimal: 'numeric' });

export const mysqlWarehouse = () =>
  onServer('mysql', 'mysql2', mysqlUrl, {
    timestamp: 'datetime',
    timestamptz: 'timestamp null',
    text: 'varchar(50)',
    decimal: 'decimal(20, 2)',
  });

export function filesWarehouse(types = COLUMNS) {
  const path = createMockDirectory().resolve('order.csv');
  const cell = (row, name) =>
    row[name] && name === 'instant' ? `${row[name]}Z` : row[name];
  let loaded = [];
  const write = names =>
    writeSettled(
      path,
      [names, ...loaded.map(row => names.map(name => cell(row, name)))].join(
        '\n',
      ),
    );
  return {
    source: {
      type: 'files',
      tables: { order: { path, types, skip: 0 } },
      allowedLocations: ALLOWED,
    },
    async load(rows) {
      loaded = rows;
      write(NAMES);
    },
    async dropColumn(column) {
      write(NAMES.filter(name => name !== column));
      return async () => write(NAMES);
    },
  };
}

let only;

/** Has the suites that are loaded after this run on a module's warehouse alone. */
export function useOnlyWarehouse(name, warehouse) {
  only = { name, warehouse };
}

/** Runs a suite once for each SQL dialect. */
export function describeEachWarehouse(suite, fileTypes?) {
  if (only) {
    describe(`in ${only.name}`, () => {
      suite(only.warehouse, only.warehouse.table ?? '"order"');
    });
    return;
  }
  describe('in DuckDB', () => {
    suite(filesWarehouse(fileTypes), '"order"');
  });
  describeWithPostgres('in PostgreSQL', () =>
    suite(postgresWarehouse(), '"order"'),
  );
  describeWithMysql('in MySQL', () => suite(mysqlWarehouse(), '`order`'));
}
