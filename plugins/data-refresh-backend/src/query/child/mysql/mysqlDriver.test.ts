import { fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { describeSourceContract } from 'backstage-plugin-data-refresh-node/testUtils';
import fc from 'fast-check';
import { DateTime } from 'luxon';
import {
  createConnection,
  escape,
  type Connection,
  type RowDataPacket,
} from 'mysql2/promise';
import { describeWithMysql, mysqlUrl } from '../../../__testUtils__/mysql';
import { eventually } from '../../engine/__testUtils__/eventually';
import {
  MB,
  TestEngine,
  testSource,
} from '../../engine/__testUtils__/testEngine';
import { createSourceRunner } from '../../engine/createSourceRunner';
import { mysqlSourceType } from '../../sources/mysql/mysqlSourceType';

jest.setTimeout(60_000);

describeWithMysql('the mysql source', () => {
  const name = `reader_${randomBytes(6).toString('hex')}`;
  const password = 'CANARY/two@x';
  const login = {
    username: name,
    password: encodeURIComponent(password),
    pathname: name,
  };
  const sourceWith = (
    parts: Partial<URL>,
    settings = {},
    zone = 'Asia/Tokyo',
  ) =>
    testSource(
      mysqlSourceType,
      {
        url: Object.assign(new URL(mysqlUrl ?? 'mysql://none'), login, parts)
          .href,
        ssl: false,
        ...settings,
      },
      zone,
    );
  const source = sourceWith({});
  const test = new TestEngine({
    secrets: source.type.secrets(source.settings),
  });
  let admin: Connection;

  const ask = async (sql: string) =>
    (await admin.query<RowDataPacket[]>(sql))[0];
  const activity = (condition = 'true') =>
    ask(
      `select id from information_schema.processlist where user = '${name}' and ${condition}`,
    );
  async function untilIn(state: string) {
    await eventually(async () =>
      expect(await activity(`state = '${state}'`)).toHaveLength(1),
    );
    return (await activity(`state = '${state}'`))[0].id;
  }
  const untilGone = () =>
    eventually(async () => expect(await activity()).toEqual([]));

  // Unlike SLEEP, it does not look whether its client is still there.
  const endless = "select benchmark(1e12, sha2('a', 256)) as v";
  const RUNS_ENDLESS = "info like '%select benchmark%' and command = 'Execute'";
  const untilEndless = () =>
    eventually(async () =>
      expect(await activity(RUNS_ENDLESS)).toHaveLength(1),
    );

  beforeAll(async () => {
    admin = await createConnection({
      uri: mysqlUrl,
      multipleStatements: true,
      allowPublicKeyRetrieval: true,
    });
    await ask(`
      set sql_mode = '', time_zone = '+00:00';
      create database ${name} character set utf8mb4;
      use ${name};
      create table orders (id int primary key, at timestamp null);
      insert into orders values (1, now()), (2, now()), (3, now());
      create table unlogged engine = MyISAM as select 1 as id;
      create function wipe() returns int deterministic begin delete from orders; return 1; end;
      create function wipe_unlogged() returns int deterministic begin delete from unlogged; return 1; end;
      create function meddle() returns int deterministic
        begin set time_zone = '-05:00', sql_select_limit = 1; return 1; end;
      create user ${name} identified by ${escape(password)};
      grant all on ${name}.* to ${name};
      grant file on *.* to ${name}`);
  });

  afterAll(async () => {
    await ask(`drop database ${name}; drop user ${name}`);
    await admin.end();
  });

  describeSourceContract({
    type: mysqlSourceType,
    createRunner: createSourceRunner,
    settings: () => source.settings,
    wrongCredentials: () => sourceWith({ password: 'wrong' }).settings,
    settingsAt: port => sourceWith({ host: `127.0.0.1:${port}` }).settings,
    table: 'orders',
    values: [
      ['9223372036854775805', 'bigint', '9223372036854775805'],
      [`-${'9'.repeat(36)}.01`, 'decimal', `-${'9'.repeat(36)}.01`],
      [
        "timestamp '2027-03-04 10:00:00.000001'",
        'timestamp',
        '2027-03-04T10:00:00.000001',
      ],
    ],
    manyRows: [
      `select t0.id from ${Array.from({ length: 11 }, (_, i) => `orders t${i}`)}`,
      3 ** 11,
    ],
    failsMidResult:
      'select (select id from orders where id < o.id) from orders o',
    endless,
    countEndless: async () => (await activity(RUNS_ENDLESS)).length,
  });

  describe('values', () => {
    const long = `${'1234567'.repeat(5)}.${'9'.repeat(30)}`;
    const cases: [column: string, sql: string, type: string, json: unknown][] =
      [
        ['boolean', '2', 'smallint', 2],
        ['smallint unsigned', '65535', 'integer', 65535],
        ['int unsigned', '4294967295', 'bigint', 4294967295],
        ['int(5) zerofill', '42', 'bigint', 42],
        ['bigint', '-9223372036854775807', 'bigint', '-9223372036854775807'],
        [
          'bigint unsigned',
          '18446744073709551615',
          'decimal',
          '18446744073709551615',
        ],
        ['decimal(65, 30)', long, 'decimal', long],
        ['decimal(6, 2) zerofill', '1.5', 'decimal', '1.50'],
        ['float', '1234567', 'float', 1234567],
        ['float', '0.1', 'float', 0.1],
        ['double', '0.1e0 + 0.2e0', 'double', 0.30000000000000004],
        ['year', '2027', 'smallint', 2027],
        ['date', "'2027-03-04'", 'date', '2027-03-04'],
        ['date', "'0000-00-00'", 'date', '0000-00-00'],
        ['date', "'2027-03-00'", 'date', '2027-03-00'],
        [
          'datetime(6)',
          "'2027-03-04 10:00:00.000001'",
          'timestamp',
          '2027-03-04T10:00:00.000001',
        ],
        ['datetime', "'0000-00-00'", 'timestamp', '0000-00-00T00:00:00'],
        ['time(6)', "'10:00:00.000001'", 'time', '10:00:00.000001'],
        ['time', "'-00:30:00'", 'time', '-00:30:00'],
        ['time', "'838:59:59'", 'time', '838:59:59'],
        ['time', "'25:00:00'", 'time', '25:00:00'],
        ['text', "''", 'text', ''],
        ['text', "'a😀\\\\'", 'text', 'a😀\\'],
        ['text collate utf8mb4_bin', "'é'", 'text', 'é'],
        ['text character set latin1', "'é€'", 'text', 'é€'],
        ["enum('a', 'b')", "'b'", 'text', 'b'],
        ["set('a', 'b')", "'a,b'", 'text', 'a,b'],
        ['varbinary(4)', "x'00ff'", 'blob', '\\x00ff'],
        ['blob', "''", 'blob', '\\x'],
        [
          'json',
          `'{"a": 9007199254740993}'`,
          'json',
          '{"a": 9007199254740993}',
        ],
      ];
    const converted: typeof cases = [
      [
        'timestamp(6) null',
        "'2027-03-04 10:00:00.000001'",
        'timestamptz',
        '2027-03-04T10:00:00.000001Z',
      ],
      [
        'timestamp null',
        "'2027-03-04 10:00:00'",
        'timestamptz',
        '2027-03-04T10:00:00Z',
      ],
      ['timestamp null', "'0000-00-00'", 'timestamptz', '0000-00-00T00:00:00Z'],
      ['bit(1)', '1', 'bigint', 1],
      ['bit(64)', '18446744073709551615', 'decimal', '18446744073709551615'],
      ['point', 'point(1, 2)', 'text', 'POINT(1 2)'],
    ];

    it.each([
      ['as they are sent', cases],
      ['beside columns that the server converts', [...cases, ...converted]],
    ])('are exact %s, and typed without regard to the rows', async (_, all) => {
      await ask(`
        drop table if exists samples;
        create table samples (id int, ${all.map(([column], i) => `v${i} ${column}`)});
        insert into samples values (1, ${all.map(([, sql]) => sql)});
        insert into samples (id) values (2)`);
      const select = `select ${all.map((__, i) => `v${i}`)} from samples`;
      const { types, rows } = await test.readBothWays(
        source,
        `${select} order by id`,
      );
      const empty = await test.readBothWays(
        source,
        `${select} where false order by id`,
      );

      expect(types).toEqual(all.map(([, , type]) => type));
      expect(rows.map(Object.values)).toEqual([
        all.map(([, , , json]) => json),
        all.map(() => null),
      ]);
      expect(empty).toEqual({ types, rows: [] });
    });

    it('computed from BIT are refused until they are cast', async () => {
      await ask('create table flags (b bit(8)); insert into flags values (5)');
      const select = (b: string) =>
        `select count(*) as n, (select ${b} from flags) as v from flags`;

      expect((await test.failure(source, select('b'))).detail).toContain(
        'CAST(',
      );
      const { rows } = await test.readBothWays(
        source,
        select('cast(b as unsigned)'),
      );
      expect(Number(rows[0].v)).toBe(5);
    });

    it('keep any text', async () => {
      const text = fc.string({
        unit: fc.constantFrom(...'aé😀"\', \t\r\n\\?#\ufeff'),
      });
      await fc.assert(
        fc.asyncProperty(
          fc.array(fc.option(text), { minLength: 1 }),
          async values => {
            const { rows } = await test.readBothWays(
              source,
              values
                .map(value => `select ${escape(value)} as v`)
                .join(' union all '),
            );
            expect(rows.map(row => row.v)).toEqual(values);
          },
        ),
        { seed: 1, numRuns: 30 },
      );
    });

    it('compare as one added row when a zero date arrives', async () => {
      await ask(`create table dated (d date, t datetime(3), z timestamp(3) null);
        insert into dated values ('2027-03-04', '2027-03-04 10:00:00.5', '2027-03-04 10:00:00.5'), (null, null, null)`);
      const from = await test.dataset(source, 'select * from dated');
      await ask(`insert ignore into dated values (0, 0, 0)`);
      const to = await test.dataset(source, 'select * from dated');

      for (const keys of [[], [['d']]]) {
        expect(await test.compare(from, to, { keys })).toMatchObject({
          added: { total: 1 },
          removed: { total: 0 },
          ...(keys.length > 0 && { changed: { total: 0 } }),
        });
      }
    });

    it('that the server coerces fail the run, and a division by zero does not', async () => {
      await ask(`create table typed (v varchar(20));
        insert into typed values ('1,200.50'), ('n/a'), ('300')`);
      const many = Array.from({ length: 7 }, (_, i) => `orders t${i}`);

      for (const sql of [
        'select sum(v) from typed',
        'select cast(v as decimal(10, 2)) from typed',
        'select cast(v as date) from typed',
        "select str_to_date(v, '%d/%m/%Y') from typed",
        'select cast(id * 1000 as decimal(2, 0)) from orders',
        `select t0.id / 0 from ${many} union all select v + 0 from typed`,
      ]) {
        expect((await test.failure(source, sql)).detail).toContain(
          'cut or coerced',
        );
      }
      const { rows } = await test.readBothWays(
        source,
        `select count(t0.id / 0) as n, binary 'a' = 'a' as same from ${many}`,
      );
      expect(rows).toEqual([{ n: 0, same: 1 }]);
    });

    it('are not cut by GROUP_CONCAT', async () => {
      const { rows } = await test.readBothWays(
        source,
        `select length(group_concat(repeat('x', ${MB}) separator '')) as v from orders`,
      );
      expect(rows).toEqual([{ v: 3 * MB }]);
    });

    it('fail the run when a row is too large, and its statement stops', async () => {
      const cell = `repeat('x', ${9 * MB})`;
      expect(
        await test.failure(
          source,
          `select ${cell} a, ${cell} b, sleep(if(id = 3, 120, 0)) c from orders`,
        ),
      ).toMatchObject({ class: 'too_large' });
      await untilGone();
    });

    it('are not changed by the settings of an earlier dataset', async () => {
      const { rows } = await test.readBothWays(source, [
        'select meddle() as v',
        'select hour(from_unixtime(3600)) as v from orders',
      ]);
      expect(rows).toEqual([{ v: 10 }, { v: 10 }, { v: 10 }]);
    });
  });

  describe('the time zone', () => {
    it.each([
      'Pacific/Pago_Pago',
      'Asia/Kathmandu',
      'Pacific/Tongatapu',
      'UTC',
    ])('%s is that of the session, with no time zone tables', async zone => {
      const { rows } = await test.read(
        sourceWith({}, {}, zone),
        'select unix_timestamp() as epoch, current_date as day, cast(now() as datetime) as local',
      );
      const now = DateTime.fromSeconds(Number(rows[0].epoch), { zone });
      expect(rows[0]).toMatchObject({
        day: now.toISODate(),
        local: now.toFormat("yyyy-MM-dd'T'HH:mm:ss"),
      });
    });

    it('that the server does not know fails only the queries that need its changes', async () => {
      await ask(`
        create table seasons (t timestamp null, d datetime);
        insert into seasons values ('2027-01-15 22:30:00', '2027-01-15'), ('2027-07-15 22:30:00', '2027-07-15');
        create view days as select date(t) as day from seasons;
        create view dates as select date(d) as day from seasons`);
      const berlin = sourceWith({}, {}, 'Europe/Berlin');

      for (const sql of ['select date(t) from seasons', 'select * from days']) {
        expect((await test.failure(berlin, sql)).detail).toContain(
          'time zone tables',
        );
        expect((await test.dataset(source, sql)).rows).toBe(2);
      }
      const { rows } = await test.read(berlin, [
        'select * from dates',
        'select t, date(d) as day from seasons order by t',
      ]);
      expect(rows).toEqual([
        { t: '2027-01-15T22:30:00Z', day: '2027-01-15' },
        { t: '2027-07-15T22:30:00Z', day: '2027-07-15' },
      ]);
    });

    it("follows the server's tables, and tells apart the hour that comes twice", async () => {
      const clocksGoBack = Date.parse('2027-10-31T01:00:00Z') / 1000;
      await ask(`
        replace into mysql.time_zone values (9000, 'N');
        replace into mysql.time_zone_name values ('Atlantic/Faroe', 9000);
        replace into mysql.time_zone_transition_type values (9000, 0, 0, 0, 'WET'), (9000, 1, 3600, 1, 'WEST');
        replace into mysql.time_zone_transition values (9000, ${clocksGoBack - 86400}, 1), (9000, ${clocksGoBack}, 0);
        create table events (at timestamp null);
        insert into events values ('2027-10-31 00:30:00'), ('2027-10-31 01:30:00')`);

      const [{ version }] = await ask('select version() as version');
      // MySQL itself takes the second for the first, in any subquery.
      const second = version.includes('MariaDB') ? '01:30' : '00:30';

      for (const order of ['', 'order by unix_timestamp(at)']) {
        const { rows } = await test.read(
          sourceWith({}, {}, 'Atlantic/Faroe'),
          `select at, time(at) as local from events ${order}`,
        );
        expect(rows).toEqual([
          { at: '2027-10-31T00:30:00Z', local: '01:30:00' },
          { at: `2027-10-31T${second}:00Z`, local: '01:30:00' },
        ]);
      }
    });
  });

  describe('a query', () => {
    it.each([
      [
        'with o as (select id from orders) select id from o order by id desc; -- note',
        [3, 2, 1],
      ],
      [
        'with o as (select * from orders) select * from o order by id desc; # note',
        [3, 2, 1],
      ],
      ['select * from orders order by id desc limit 2 /* note */ ;', [3, 2]],
      ['(select * from orders order by id desc limit 2)', [3, 2]],
      ['(select * from orders order by id desc)', [3, 2, 1]],
      [
        'select * from orders union all select 4, null order by id desc',
        [4, 3, 2, 1],
      ],
      [
        'select id, count(*) count, max(at) from orders group by 1 order by 1 desc',
        [3, 2, 1],
      ],
      [
        'with recursive n (id) as (select 1 union all select id + 1 from n where id < 2) select id from n',
        [1, 2],
      ],
    ])('%s keeps its rows and their order', async (sql, ids) => {
      const { rows } = await test.read(source, sql);
      expect(rows.map(row => row.id)).toEqual(ids);
    });

    it.each([
      ['select * from gone', 'schema_drift', "'***.gone'"],
      ['select * from mysql.user', 'query_error', 'denied'],
      ['select 1 a, 2 a', 'query_error', 'Duplicate column'],
      ['select ?', 'query_error', 'parameters'],
      ['select (select id from orders)', 'query_error', 'more than 1 row'],
      ["select repeat('x', 2e9)", 'query_error', 'max_allowed_packet'],
      [
        'with recursive n (i) as (select 1 union all select i + 1 from n where i < 5000) select count(*) from n',
        'query_error',
        /recursi/i,
      ],
      ['select 1; commit; delete from orders', 'query_error', 'syntax'],
      ['select 1) select 1 into @a -- ', 'query_error', 'syntax'],
      ['select 1 into @a', 'query_error', 'one SELECT'],
      ['commit', 'query_error', 'one SELECT'],
      ['set session transaction read write', 'query_error', 'one SELECT'],
      ['drop table orders', 'query_error', /one SELECT|READ ONLY/],
      ['optimize table orders', 'query_error', /one SELECT|READ ONLY/],
      ['show tables', 'query_error', 'one SELECT'],
      ['delete from orders', 'query_error', /one SELECT|READ ONLY/],
      ['select wipe()', 'query_error', 'READ ONLY'],
      ['select wipe_unlogged()', 'query_error', 'READ ONLY'],
    ])('%s fails as %s and writes nothing', async (sql, kind, detail) => {
      const failure = await test.failure(source, sql);

      expect(failure).toMatchObject({ class: kind, dataset: 'd0' });
      expect(failure.detail).toMatch(detail);
      expect(await ask('select 1 from orders, unlogged')).toHaveLength(3);
    });

    it.each([
      "select 1 into outfile 'FILE'",
      "select id from orders into dumpfile 'FILE'",
      "select 1 /*!50000 into outfile 'FILE' */",
      "load data local infile 'FILE' into table orders",
    ])('%s touches no file, though the account may', async sql => {
      const folder = test.folder();

      expect(
        await test.failure(source, sql.replace('FILE', `${folder}/rows`)),
      ).toMatchObject({ class: 'query_error' });
      expect(readdirSync(folder)).toEqual([]);
    });
  });

  describe('the datasets of a run', () => {
    async function whileRunning(
      change: string,
      engine = 'InnoDB',
      from = 'live',
    ) {
      await ask(
        `drop table if exists live, old; create table live engine = ${engine} as select 1 as id;
        create or replace view of_live as select id from live; do get_lock('${name}', 60)`,
      );
      const result = test.refresh(source, [
        `select get_lock('${name}', 60) as v`,
        `select id from ${from}`,
      ]);
      await untilIn('User lock');
      await ask(`${change}; do release_lock('${name}')`);
      return result;
    }

    it('are read at one point in time', async () => {
      expect(await whileRunning('insert into live values (2)')).toMatchObject({
        datasets: [{}, { rows: 1 }],
      });
    });

    it.each([
      ['MyISAM', 'live'],
      ['MEMORY', 'of_live'],
    ])('fail if a %s table changes between them', async (engine, from) => {
      expect(
        await whileRunning('update live set id = 2', engine, from),
      ).toMatchObject({
        failure: { detail: expect.stringContaining('live changed while') },
      });
      expect(
        await whileRunning('update unlogged set id = id + 1', engine, from),
      ).toMatchObject({ ok: true });
    });

    it.each([
      'truncate live; insert into live values (2)',
      'create table fresh as select 2 as id; rename table live to old, fresh to live',
    ])('do not pass for empty after: %s', async change => {
      expect(await whileRunning(change)).toMatchObject({
        failure: {
          dataset: 'd1',
          detail: expect.stringContaining('definition has changed'),
        },
      });
    });
  });

  describe('a statement leaves the server', () => {
    it('at its time-out, though SLEEP then returns as if it had finished', async () => {
      expect(
        await test.failure(source, 'select sleep(120)', { timeoutMs: 500 }),
      ).toMatchObject({ class: 'run_timeout' });
      await untilGone();
    });

    it.each(['select sleep(120)', endless])(
      'with no result when it is interrupted there: %s',
      async sql => {
        const result = test.failure(source, sql);
        await (sql === endless ? untilEndless() : untilIn('User sleep'));
        await ask(`kill query ${(await activity())[0].id}`);

        expect(await result).toMatchObject({ class: 'query_error' });
      },
    );

    it('when the backend is killed', async () => {
      const job = {
        type: 'refresh',
        driverPath: mysqlSourceType.driverPath,
        settings: source.settings,
        datasets: [{ name: 'main', sql: endless }],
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
        await untilEndless();
      } finally {
        backend.kill('SIGKILL');
      }

      await untilGone();
      expect(await activity()).toEqual([]);
    });
  });

  describe('a connection', () => {
    it('needs no privilege but SELECT', async () => {
      const username = `${name}_ro`;
      await ask(`create user ${username} identified by ${escape(password)};
        grant select on ${name}.* to ${username}`);
      const result = await test.refresh(
        sourceWith({ username }, {}, 'Europe/Berlin'),
        ['select * from orders', 'select * from unlogged'],
      );
      await ask(`drop user ${username}`);

      expect(result).toMatchObject({ datasets: [{ rows: 3 }, { rows: 1 }] });
    });

    it.each([
      ['no password', { password: '' }, {}, 'connection_auth'],
      ['an unknown database', { pathname: 'gone' }, {}, 'connection_auth'],
      ['no certificate to trust', {}, { ssl: true }, 'ssl_failed'],
    ])('with %s keeps only a code', async (_, parts, settings, kind) => {
      expect(
        await test.failure(sourceWith(parts, settings), 'select 1'),
      ).toEqual({
        class: kind,
        detail: expect.stringMatching(/^[A-Z\d_]+$/),
      });
    });

    it('that breaks after some rows publishes none', async () => {
      const result = test.failure(
        source,
        `select repeat('x', ${MB}) a, sleep(if(id = 3, 120, 0)) b from orders`,
      );
      await ask(`kill connection ${await untilIn('User sleep')}`);

      expect(await result).toMatchObject({
        class: 'connection_unreachable',
        dataset: 'd0',
      });
    });
  });
});
