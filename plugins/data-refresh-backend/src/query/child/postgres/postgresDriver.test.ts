import { fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { describeSourceContract } from 'backstage-plugin-data-refresh-node/testUtils';
import fc from 'fast-check';
import { Client, escapeLiteral } from 'pg';
import {
  describeWithPostgres,
  postgresUrl,
} from '../../../__testUtils__/postgres';
import { eventually } from '../../engine/__testUtils__/eventually';
import {
  MB,
  TestEngine,
  testSource,
} from '../../engine/__testUtils__/testEngine';
import { createSourceRunner } from '../../engine/createSourceRunner';
import { DIALECTS } from '../../sources/dialects';
import { postgresSourceType } from '../../sources/postgres/postgresSourceType';

jest.setTimeout(60_000);

describeWithPostgres('the postgres source', () => {
  const name = `reader_${randomBytes(6).toString('hex')}`;
  const password = 'CANARY/two@x';
  const urlWith = (parts: Partial<URL>) =>
    Object.assign(new URL(postgresUrl ?? 'postgres://none'), parts).href;
  const login = {
    username: name,
    password: encodeURIComponent(password),
    pathname: name,
  };
  const sourceWith = (parts: Partial<URL>, settings = {}) =>
    testSource(
      postgresSourceType,
      { url: urlWith({ ...login, ...parts }), ...settings },
      'Asia/Tokyo',
    );
  const source = sourceWith({});
  const test = new TestEngine({
    secrets: source.type.secrets(source.settings),
  });
  const server = new Client(postgresUrl);
  const admin = new Client(urlWith({ pathname: name }));

  const activity = async (condition: string) =>
    (
      await server.query(
        `select pid from pg_stat_activity where usename = $1 and ${condition}`,
        [name],
      )
    ).rows;
  const untilWaitingFor = (event: string) =>
    eventually(async () =>
      expect(await activity(`wait_event = '${event}'`)).toHaveLength(1),
    );
  const untilGone = () =>
    eventually(async () => expect(await activity('true')).toEqual([]));

  beforeAll(async () => {
    await server.connect();
    await server.query(`create database ${name}`);
    await server.query(`
      create role ${name} login password ${escapeLiteral(password)};
      alter role ${name} set DateStyle = 'SQL, DMY';
      alter role ${name} set IntervalStyle = sql_standard;
      alter role ${name} set extra_float_digits = -5;
      alter role ${name} set bytea_output = escape;
      alter role ${name} set standard_conforming_strings = off;
      alter role ${name} set TimeZone = 'America/Lima'`);
    await admin.connect();
    await admin.query(`
      create table orders as select generate_series(1, 3) as id;
      create table salaries (amount int);
      create function wipe() returns int language sql as 'delete from orders returning 1';
      grant all on orders to ${name}`);
  });

  afterAll(async () => {
    await admin.end();
    await server.query(`drop database ${name} with (force)`);
    await server.query(`drop role ${name}`);
    await server.end();
  });

  const long = `${'1234567890'.repeat(5)}.${'9'.repeat(30)}`;
  const exactValues = [
    ['9223372036854775805', 'bigint', '9223372036854775805'],
    ['12345678901234567.89', 'decimal', '12345678901234567.89'],
    [long, 'decimal', long],
    ["'NaN'::numeric(10, 2)", 'decimal', 'NaN'],
    ['null::numeric', 'decimal', null],
    ['1234.5::money', 'decimal', '1234.50'],
    ['0.1::float8 + 0.2', 'double', 0.30000000000000004],
    ["'-Infinity'::float4", 'float', '-Infinity'],
    ["date '2027-03-04'", 'date', '2027-03-04'],
    ["date '0044-03-15 BC'", 'date', '0044-03-15 BC'],
    ["date 'infinity'", 'date', 'infinity'],
    ["time '24:00'", 'time', '24:00:00'],
    [
      "timestamp '2027-03-04 10:00:00.000001'",
      'timestamp',
      '2027-03-04T10:00:00.000001',
    ],
    [
      "timestamptz '2027-03-04 09:00+09'",
      'timestamptz',
      '2027-03-04T00:00:00Z',
    ],
    ["timestamptz '1500-03-04 00:00Z'", 'timestamptz', '1500-03-04T00:00:00Z'],
    [
      "interval '-1 month +3 microseconds'",
      'interval',
      '-1 mons +00:00:00.000003',
    ],
    ["''", 'text', ''],
    ['null', 'text', null],
    ["E'a\\\\b'", 'text', 'a\\b'],
    ['true', 'boolean', true],
    ["decode('00ff', 'hex')", 'blob', '\\x00ff'],
    [`'{"a": 1.10}'::jsonb`, 'json', '{"a": 1.10}'],
    [
      'array[1, null, 9223372036854775805]',
      'bigint[]',
      [1, null, '9223372036854775805'],
    ],
    [`array['a,"b', 'NULL', '']`, 'text[]', ['a,"b', 'NULL', '']],
    ['array[1.50]', 'decimal[]', ['1.50']],
    ['array[[1], [2]]', 'integer[]', '[["1"],["2"]]'],
    ['int4range(1, 5)', 'text', '[1,5)'],
  ];

  describeSourceContract({
    type: postgresSourceType,
    createRunner: createSourceRunner,
    settings: () => source.settings,
    wrongCredentials: () => sourceWith({ password: 'wrong' }).settings,
    settingsAt: port => sourceWith({ host: `127.0.0.1:${port}` }).settings,
    table: 'orders',
    values: exactValues,
    manyRows: ['select generate_series(1, 120000) as id', 120_000],
    failsMidResult: 'select 1 / (90000 - i) from generate_series(1, 90000) i',
    endless: 'select pg_sleep(120)',
    countEndless: async () => (await activity("wait_event = 'PgSleep'")).length,
  });

  describe('values', () => {
    it('are read from a query as psql would read them', async () => {
      const { rows } = await test.readBothWays(source, [
        "select set_config('DateStyle', 'ISO, MDY', false) a, set_config('IntervalStyle', 'postgres', false)",
        String.raw`select '03/04/2026'::date as day, 'it\'s' as text,
          ${DIALECTS.postgres.string("a\\b'")} as ours,
          interval '-1 2:00:00' as literal, span::interval, array[span::interval] as spans
          from (select '-1 2:00:0' || id as span from orders order by id limit 2) s`,
      ]);
      expect(rows).toEqual(
        [1, 2].map(id => ({
          day: '2026-04-03',
          text: "it's",
          ours: "a\\b'",
          literal: '-1 days -02:00:00',
          span: `-1 days -02:00:0${id}`,
          spans: [`-1 days -02:00:0${id}`],
        })),
      );
    });

    it.each([
      ['0001-01-01 00:00+00', '0001-01-01T00:00:00Z'],
      ['0044-03-15 12:00+00 BC', '0044-03-15 (BC) 12:00:00Z'],
      ['infinity', 'infinity'],
      ['294276-01-01 12:00+00', '294276-01-01 07:00:00-05'],
    ])('keep one form beside the timestamp %s', async (odd, json) => {
      const { rows } = await test.readBothWays(
        { ...source, timezone: 'America/New_York' },
        `select t, array[t, null] as list, t at time zone 'UTC' as local
         from unnest(array['2027-03-04 10:00:00.5+00', '${odd}']::timestamptz[]) t`,
      );
      const usual = '2027-03-04T10:00:00.5Z';
      expect(rows).toMatchObject([
        { t: usual, list: [usual, null], local: '2027-03-04T10:00:00.5' },
        { t: json, list: [json, null] },
      ]);
    });

    it('keep any text and any decimal', async () => {
      const text = fc.string({
        unit: fc.constantFrom(...'aé😀", \t\r\n\\.#\ufeff'),
      });
      const decimal = fc.stringMatching(/^-?[1-9]\d{0,40}(\.\d{1,20})?$/);
      const column = fc.oneof(
        fc.tuple(fc.constant('text'), fc.array(fc.option(text))),
        fc.tuple(
          fc.constant('numeric'),
          fc.array(fc.option(decimal), { maxLength: 2 }),
        ),
      );
      await fc.assert(
        fc.asyncProperty(column, async ([type, values]) => {
          const list = values.map(v =>
            v === null ? 'null' : escapeLiteral(v),
          );
          const { rows } = await test.readBothWays(
            source,
            `select unnest(array[${list}]::${type}[]) as v`,
          );
          expect(rows.map(row => row.v)).toEqual(values);
        }),
        {
          seed: 1,
          numRuns: 40,
          examples: [
            [['text', ['\ufeffa', null, '\\.', null]]],
            [['text', [null, 'a\r\nb']]],
          ],
        },
      );
    });

    it('may be large, up to a limit', async () => {
      const cell = (megabytes: number) =>
        `select repeat('x', ${megabytes * MB}) as v`;

      expect((await test.read(source, cell(15))).rows[0].v).toHaveLength(
        15 * MB,
      );
      expect(await test.failure(source, cell(40))).toMatchObject({
        class: 'too_large',
        detail: 'A row is over 16MB',
      });
    });

    it('are not changed by the settings of an earlier dataset', async () => {
      const { rows } = await test.read(source, [
        "select set_config('DateStyle', 'German', false)",
        "select date '2027-03-04' as day",
      ]);
      expect(rows).toEqual([{ day: '2027-03-04' }]);
    });
  });

  describe('a connection that serves the next run', () => {
    const SESSION = `select pg_backend_pid() as pid, current_setting('work_mem') as memory,
      (select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid())::int as locks,
      (select count(*) from orders)::int as orders`;
    const session = async (of = source, sql = SESSION) =>
      (await test.dataset(of, sql, { sampleRows: 1 })).sample[0];

    it('keeps nothing of the run before, and sees what has changed since', async () => {
      const clean = await session();
      // Again if the machine was so slow that the connection had closed.
      await eventually(async () => {
        const { pid } = await session(
          source,
          "select pg_backend_pid() as pid, set_config('work_mem', '77MB', false), pg_advisory_lock(1)::text",
        );
        await admin.query('insert into orders values (4)');
        const next = await session();
        await admin.query('delete from orders where id = 4');
        expect(next).toEqual({ ...clean, pid, orders: 4 });
      });
    });

    it('holds no transaction while it waits, and is soon closed', async () => {
      await session();
      expect(await activity("state <> 'idle'")).toEqual([]);
      await untilGone();
    });

    it('is replaced if the server has ended it', async () => {
      const { pid } = await session();
      await server.query('select pg_terminate_backend($1, 5000)', [pid]);
      expect((await session()).pid).not.toBe(pid);
    });

    it('is not kept for a source that has a maxParallel', async () => {
      const limited = { ...source, maxParallel: 1 };
      const { pid } = await session(limited);
      expect((await session(limited)).pid).not.toBe(pid);
    });

    it('is not lent to another sign-in', async () => {
      await session();
      await expect(session(sourceWith({ password: 'wrong' }))).rejects.toThrow(
        /connection_auth/,
      );
    });
  });

  describe('a query', () => {
    it('may end in a semicolon and comments, and keeps its order', async () => {
      const { rows } = await test.read(
        source,
        'with dataset as (table orders) select id from dataset order by id desc; -- note',
      );
      expect(rows).toEqual([{ id: 3 }, { id: 2 }, { id: 1 }]);
    });

    it.each([
      ['select * from salaries', 'query_error', 'permission denied'],
      ['select 1 / (3 - id) from orders', 'query_error', 'division by zero'],
      ['select current_user::text::int', 'query_error', 'integer: "***"'],
      ['select 1 a, 2 a', 'query_error', 'Two columns'],
      [
        'select 1; commit; delete from orders',
        'query_error',
        'multiple commands',
      ],
      [
        'select 1) select 1) to stdout; commit; delete from orders; --',
        'query_error',
        'syntax error',
      ],
      ['delete from orders', 'query_error', 'no columns'],
      ['delete from orders returning id', 'query_error', 'read-only'],
      ['select wipe()', 'query_error', 'read-only'],
      [
        "select set_config('transaction_read_only', 'off', true), wipe()",
        'query_error',
        'read-write',
      ],
    ])('%s fails as %s and writes nothing', async (sql, kind, detail) => {
      expect(await test.failure(source, sql)).toEqual({
        class: kind,
        dataset: 'd0',
        detail: expect.stringContaining(detail),
      });
      expect((await admin.query('table orders')).rowCount).toBe(3);
    });
  });

  describe('the datasets of a run', () => {
    async function whileRunning(change: string) {
      await admin.query(
        `drop table if exists live; create table live as select 1 as id; grant select on live to ${name}`,
      );
      await admin.query('select pg_advisory_lock(1)');
      const result = test.refresh(source, [
        'select pg_advisory_xact_lock(1)',
        'table live',
      ]);
      await untilWaitingFor('advisory');
      await admin.query(change);
      await admin.query('select pg_advisory_unlock(1)');
      return result;
    }

    it('are read at one point in time', async () => {
      expect(
        await whileRunning(
          'insert into live values (2); create index on live (id)',
        ),
      ).toMatchObject({
        datasets: [{}, { rows: 1 }],
      });
    });

    it.each([
      'truncate live; insert into live values (2)',
      `drop table live; create table live as select 2 as id; grant select on live to ${name}`,
    ])('do not pass for empty after: %s', async change => {
      expect(await whileRunning(change)).toMatchObject({
        failure: {
          dataset: 'd1',
          detail: expect.stringContaining('live was replaced'),
        },
      });
    });
  });

  describe('a statement leaves the server', () => {
    it("at the server's own time-out, if that is shorter", async () => {
      const strict = sourceWith({ search: 'statement_timeout=300' });
      expect(await test.failure(strict, 'select pg_sleep(5)')).toMatchObject({
        class: 'run_timeout',
        detail: '57014',
      });
    });

    it('when someone cancels it there, which is no time-out', async () => {
      const result = test.failure(source, 'select pg_sleep(120)');
      await untilWaitingFor('PgSleep');
      const [{ pid }] = await activity("wait_event = 'PgSleep'");
      await server.query('select pg_cancel_backend($1)', [pid]);

      expect(await result).toMatchObject({
        class: 'query_error',
        detail: expect.stringContaining('user request'),
      });
    });

    it('when the backend is killed', async () => {
      const job = {
        type: 'refresh',
        driverPath: postgresSourceType.driverPath,
        settings: source.settings,
        datasets: [{ name: 'main', sql: 'select pg_sleep(120)' }],
        timezone: 'UTC',
        timeoutMs: 120_000,
        directory: test.folder(),
        limits: { memory: 1024 * MB, scratch: MB, snapshot: MB },
      };
      const backend = fork(
        require.resolve('../../engine/__testUtils__/parentProcess'),
        [JSON.stringify(job)],
        {
          execArgv: ['--require', '@backstage/cli/config/nodeTransform.cjs'],
        },
      );
      try {
        await untilWaitingFor('PgSleep');
      } finally {
        backend.kill('SIGKILL');
      }

      await untilGone();
      expect(await activity('true')).toEqual([]);
    });
  });

  describe('a connection', () => {
    it.each([
      [
        'a wrong password',
        { password: 'wrong' },
        {},
        'connection_auth',
        '28P01',
      ],
      ['no password', { password: '' }, {}, 'connection_auth', undefined],
      [
        'an unknown database',
        { pathname: 'gone' },
        {},
        'connection_auth',
        '3D000',
      ],
      ['TLS that the server lacks', {}, { ssl: true }, 'ssl_failed', undefined],
      [
        'sslmode=require',
        { search: 'sslmode=require' },
        {},
        'ssl_failed',
        undefined,
      ],
    ])(
      'with %s keeps only a code',
      async (_, parts, settings, kind, detail) => {
        process.env.PGPASSWORD = password;
        const failure = await test.failure(
          sourceWith(parts, settings),
          'select 1',
        );
        delete process.env.PGPASSWORD;

        expect(failure).toEqual({ class: kind, detail });
      },
    );

    it.each(['prefer', 'allow'])('with sslmode=%s needs no TLS', async mode => {
      const search = `sslmode=${mode}`;
      expect(
        (await test.dataset(sourceWith({ search }), 'select 1')).rows,
      ).toBe(1);
      expect(
        await test.failure(
          sourceWith({ search, password: 'wrong' }),
          'select 1',
        ),
      ).toMatchObject({ class: 'connection_auth' });
      expect(
        await test.failure(sourceWith({ search }, { ssl: true }), 'select 1'),
      ).toMatchObject({ class: 'ssl_failed' });
    });

    it('that breaks after some rows publishes none', async () => {
      const result = test.failure(
        source,
        'select i, case when i = 90000 then pg_sleep(120) end from generate_series(1, 90000) i',
      );
      await untilWaitingFor('PgSleep');
      const [{ pid }] = await activity("wait_event = 'PgSleep'");
      await server.query('select pg_terminate_backend($1)', [pid]);

      expect(await result).toMatchObject({
        class: 'connection_unreachable',
        dataset: 'd0',
      });
    });
  });
});
