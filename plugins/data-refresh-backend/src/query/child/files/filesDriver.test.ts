import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, relative } from 'node:path';
import { UrlReaders } from '@backstage/backend-defaults/urlReader';
import { mockServices } from '@backstage/backend-test-utils';
import { TestEngine, testSource } from '../../engine/__testUtils__/testEngine';
import {
  filesSource,
  filesType,
  writeSettled,
} from '../../engine/__testUtils__/filesSource';
import { createFilesSourceType } from '../../sources/files/createFilesSourceType';

jest.setTimeout(60_000);

describe('the files source', () => {
  const test = new TestEngine();
  const folder = test.folder();
  const orders = join(folder, 'Orders (1).csv');
  const neighbour = join(folder, 'salaries.csv');
  writeSettled(orders, 'id\n1\n2\n');
  writeSettled(neighbour, 'amount\n100\n');
  const source = testSource(filesType, {
    tables: { orders: relative('.', orders), gone: join(folder, 'gone.csv') },
  });

  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url!);
    const [, name] = /^\/(\w+)/.exec(request.url!)!;
    response.statusCode = Number(name) || 200;
    response.end(`rate\n${'1.5\n'.repeat(name === 'big' ? 1000 : 1)}`);
  });
  const host = () => `127.0.0.1:${(server.address() as AddressInfo).port}`;
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => server.close().closeAllConnections());
  beforeEach(() => requests.splice(0));

  it.each([
    'select count(*) n from ORDERS; -- note',
    'with gone as (from orders) select count(*) n from gone',
    'select count(*) n from orders join range(5) r(id) using (id)',
  ])('runs %s beside a broken table', async sql => {
    expect((await test.read(source, sql)).rows).toEqual([{ n: 2 }]);
  });

  it.each([
    ['from gone', 'schema_drift', 'nothing matches gone.csv'],
    ['from nope', 'schema_drift', 'Its tables are: orders, gone'],
    ['select nope from orders', 'schema_drift', '"nope" not found'],
    ['select o.nope from orders o', 'schema_drift', '"nope"'],
    ['from orders a join orders b using (nope)', 'schema_drift', '"nope"'],
    ['selec 1', 'query_error', 'syntax error'],
    ['select $1', 'query_error', 'parameters'],
    ["select 'a'::int", 'query_error', 'Could not convert'],
    ['select 1; select 2', 'query_error', 'one statement'],
  ])('fails %s as %s', async (sql, kind, detail) => {
    const failure = await test.failure(source, sql);

    expect(failure).toMatchObject({
      class: kind,
      detail: expect.stringContaining(detail),
    });
    expect(failure.detail).not.toContain(folder);
  });

  it('shows every dataset the same rows of a file that changes', async () => {
    const live = test.folder();
    const { rows } = await test.read(
      filesSource(live, { 'a.csv': 'id\n1\n' }),
      ['from t', 'select sum(hash(i)) from range(5000000) r(i)', 'from t'],
      {
        onProgress(progress) {
          if (progress.type === 'stream' && progress.done) {
            writeSettled(join(live, 'a.csv'), 'id\n2\n');
          }
        },
      },
    );
    expect(rows).toEqual([{ id: 1 }]);
  });

  it.each([
    `from '<neighbour>'`,
    `from read_csv('<neighbour>')`,
    `select (select content from read_text('<neighbour>'))`,
    `from glob('<folder>/*')`,
    `from query('from read_text(''<neighbour>'')')`,
    `describe '<neighbour>'`,
    `from salaries.csv`,
    `from "<folder>/salaries".csv`,
    `from 'http://<host>/rates.csv'`,
    `copy (select 1) to '<folder>/out.csv'`,
    `select 1; copy (select 1) to '<folder>/out.csv'`,
    `attach '<folder>/out.db'`,
    `from enable_logging(storage = 'file', storage_path = '<folder>')`,
    'create table x as select 1',
    'set enable_external_access = true',
    'load json',
  ])('guards against %s', async template => {
    const places = { neighbour, folder, host: host() };
    const sql = template.replace(
      /<(\w+)>/g,
      (_, name: keyof typeof places) => places[name],
    );

    expect((await test.failure(source, sql)).class).toBe('guard_refused');
    expect(readdirSync(folder)).toHaveLength(2);
    expect(requests).toEqual([]);
  });

  it('matches Parquet files by column name and type', async () => {
    const parquet = async (sql: string) =>
      readFileSync((await test.dataset(source, sql)).path);
    const files = {
      'a.parquet': await parquet('select 1 id, 2.5 n'),
      'b.parquet': await parquet('select 3.5 n, 4 id'),
    };
    const failureWith = async (content: Buffer | string) =>
      (
        await test.failure(
          filesSource(test.folder(), { ...files, 'c.parquet': content }),
          'from t',
        )
      ).detail;

    expect(
      (await test.read(filesSource(test.folder(), files), 'from t')).rows,
    ).toEqual([
      { id: 1, n: '2.5' },
      { id: 4, n: '3.5' },
    ]);
    expect(await failureWith(await parquet('select 1 id, 2.55 n'))).toMatch(
      /^c.parquet has other columns.*DECIMAL\(3,2\)/,
    );
    expect(await failureWith('not a Parquet file')).toMatch(
      /^c.parquet: [^/]+$/,
    );
  });

  describe('with URLs', () => {
    function urlSource(file: string, allow = [{ host: host() }]) {
      const urlReader = UrlReaders.default({
        logger: mockServices.logger.mock(),
        config: mockServices.rootConfig({
          data: { backend: { reading: { allow } } },
        }),
      });
      return testSource(
        createFilesSourceType({ urlReader, maxDownloadSize: 1024 }),
        {
          tables: {
            rates: `http://${host()}/${file}?token=CANARY-ONE`,
            broken: `http://${host()}/500.csv`,
          },
        },
      );
    }

    it('fetches only the tables that are named, and needs only those read', async () => {
      await test.dataset(urlSource('rates.csv'), 'from rates');
      expect(requests).toEqual(['/rates.csv?token=CANARY-ONE']);

      const { rows } = await test.read(
        urlSource('rates.csv'),
        'select rate as broken from rates',
      );
      expect(rows).toEqual([{ broken: '1.5' }]);
    });

    it.each([
      ['404.csv', 'schema_drift', '404.csv was not found at its URL'],
      ['403.csv', 'connection_auth', 'HTTP_403'],
      ['503.csv', 'connection_unreachable', 'HTTP_503'],
      ['big.csv', 'too_large', 'big.csv is over 1KB'],
    ])('fails %s as %s', async (file, kind, detail) => {
      expect(await test.failure(urlSource(file), 'from rates')).toEqual({
        class: kind,
        dataset: 'd0',
        detail,
      });
    });

    it('reads no host that Backstage does not allow', async () => {
      const failure = await test.failure(
        urlSource('rates.csv', []),
        'from rates',
      );

      expect(failure.class).toBe('guard_refused');
      expect(requests).toEqual([]);
    });

    it('lists the host and token as secrets', () => {
      const { type, settings } = urlSource('rates.csv');
      expect(type.secrets(settings)).toEqual(
        expect.arrayContaining(['127.0.0.1', 'CANARY-ONE']),
      );
    });
  });

  it.each([
    [{ t: 'a.xls' }, 'Set format'],
    [{ t: { path: 'a.csv', encoding: 'ansi' } }, 'Expected an encoding'],
    [{ t: { path: 'a.csv', dateFormat: 'DD/MM/YYYY' } }, '%d/%m/%Y'],
    [{ t: { path: 'a.csv', delim: ';' } }, 'delim'],
    [{ t: { path: 'a.parquet', skip: 1 } }, 'Not an option of parquet'],
    [{ t: { path: 'a.csv', sheet: 'Q1' } }, 'Not an option of csv'],
    [{ t: 'a.csv', T: 'b.csv' }, 'only in case'],
    [{ 'a.b': 'a.csv' }, 'A table name'],
  ])('refuses the tables %j', (tables, cause) => {
    expect(
      filesType.settingsSchema.safeParse({ tables }).error?.message,
    ).toContain(cause);
  });
});
