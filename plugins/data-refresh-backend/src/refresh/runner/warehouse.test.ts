import { randomUUID } from 'node:crypto';
import { inspect } from 'node:util';
import { Client } from 'pg';
import { sql } from '../../__testUtils__/entities';
import {
  describeWithPostgres,
  postgresUrl,
} from '../../__testUtils__/postgres';
import { pathOf } from '../../__testUtils__/TestClient';
import {
  ALLOWED,
  describePortal,
  eventually,
  FILES,
} from '../../__testUtils__/TestPortal';

describeWithPostgres('with a PostgreSQL source', () => {
  const schema = `s${randomUUID().replaceAll('-', '')}`;
  const warehouse = new Client(postgresUrl);
  const configFor = url => ({
    sources: {
      warehouse: { type: 'postgres', url, allowedLocations: ALLOWED },
    },
  });
  const query = text => ({ source: 'warehouse', ...sql(text) });

  beforeAll(() => warehouse.connect());
  beforeEach(() => warehouse.query(`create schema ${schema}`));
  afterEach(() => warehouse.query(`drop schema ${schema} cascade`));
  afterAll(() => warehouse.end());

  describePortal('a dashboard', createPortal => {
    it('fails when a column goes, and keeps its last good data', async () => {
      await warehouse.query(`create table ${schema}.arr as select 7 as amount`);
      const portal = await createPortal();
      portal.declare('arr', {
        schedule: { every: '1h' },
        ...query(`select amount from ${schema}.arr; -- as booked`),
      });
      const { api, work } = await portal.start(configFor(postgresUrl));
      await work();

      await warehouse.query(`alter table ${schema}.arr rename amount to total`);
      portal.pass('1h');
      await work();
      expect(await api.dashboard('arr')).toMatchObject({
        verdict: 'failing',
        failure: {
          class: 'schema_drift',
          detail: expect.stringContaining('"amount" does not exist'),
        },
      });
      const served = await api.send('get', `${pathOf('arr')}/data/main`);
      expect(served.body.rows).toEqual([{ amount: 7 }]);
      expect(served.headers['x-data-refresh-verdict']).toBe('failing');
    });

    it.each([
      ['a time-out', 'failed'],
      ['Cancel', 'cancelled'],
    ])('leaves no statement on the server after %s', async (cause, status) => {
      const portal = await createPortal();
      portal.declare('slow', {
        ...query(`select pg_sleep(120) as ${schema}`),
        timeout: cause === 'Cancel' ? '1h' : '2s',
      });
      const { api, runner } = await portal.start(configFor(postgresUrl));
      const isSleeping = async () => {
        const { rowCount } = await warehouse.query(
          "select from pg_stat_activity where wait_event = 'PgSleep' and strpos(query, $1) > 0",
          [schema],
        );
        return rowCount > 0;
      };

      const run = await api.runNow('slow');
      await eventually(isSleeping);
      if (cause === 'Cancel') {
        await api.cancel(run);
      }
      portal.pass('2s');
      await runner.tick();
      await runner.idle();
      await eventually(async () => !(await isSleeping()));
      const [ended] = await api.runs('slow');
      expect([ended.status, ended.failure?.class]).toEqual([
        status,
        cause === 'Cancel' ? undefined : 'run_timeout',
      ]);
    });

    it('runs while two on another source wait for a locked table', async () => {
      await warehouse.query(`create table ${schema}.t as select 1 as n`);
      const portal = await createPortal();
      for (const name of ['a', 'b', 'c']) {
        portal.declare(name, query(`table ${schema}.t`));
      }
      portal.declare('other', { schedule: { every: '10m' } });
      const { api, begin, runner, work } = await portal.start(
        { sources: { ...configFor(postgresUrl).sources, files: FILES } },
        { ownEngine: true },
      );
      await work();

      await warehouse.query(`begin; lock ${schema}.t`);
      try {
        for (const name of ['a', 'b', 'c']) {
          await api.runNow(name);
        }
        await runner.wake();
        await api.runNow('other');
        portal.pass('5s');
        await begin();
        await eventually(
          async () => (await api.runs('other'))[1].status === 'succeeded',
        );
        expect(
          (await api.ok('get', '/runs?status=running')).items,
        ).toMatchObject([{ title: 'b' }, { title: 'a' }]);
      } finally {
        await warehouse.query('rollback');
      }
      await runner.idle();
      expect((await api.runs('c'))[0].status).toBe('succeeded');
    });

    it('keeps long numbers exact, and sees a change in the last digit', async () => {
      await warehouse.query(
        `create table ${schema}.t as select 9223372036854775805 as id, 12345678901234567.89 as total`,
      );
      const portal = await createPortal();
      portal.declare('arr', query(`table ${schema}.t`));
      const { api, run } = await portal.start(configFor(postgresUrl));
      await run('arr');
      expect((await api.data('arr')).rows).toEqual([
        { id: '9223372036854775805', total: '12345678901234567.89' },
      ]);

      await warehouse.query(`update ${schema}.t set id = id + 1`);
      expect((await run('arr')).noChange).toBe(false);
      const csv = await api.send(
        'get',
        `${pathOf('arr')}/data/main?format=csv`,
      );
      expect(csv.text.trim().split(/\r?\n/)).toEqual([
        'id,total',
        '9223372036854775806,12345678901234567.89',
      ]);
    });

    it("reads the same dates whatever the backend's time zone", async () => {
      const portal = await createPortal();
      portal.declare(
        'arr',
        query(
          "select date '2027-01-04' as d, timestamp '2027-09-26 02:30:00.123456' as t",
        ),
      );
      const inUtc = await portal.start(configFor(postgresUrl));
      await inUtc.run('arr');

      const env = jest.replaceProperty(process, 'env', {
        ...process.env,
        TZ: 'Pacific/Auckland',
      });
      const { api, run } = await portal.start(configFor(postgresUrl), {
        ownEngine: true,
      });
      const { noChange } = await run('arr');
      const { rows } = await api.data('arr');
      env.restore();
      expect(noChange).toBe(true);
      expect(rows).toEqual([
        {
          d: '2027-01-04',
          t: expect.stringMatching(/^2027-09-26.02:30:00.123456$/),
        },
      ]);
    });

    it('exports numbers untouched, formulas inert and text whole', async () => {
      const portal = await createPortal();
      portal.declare(
        'arr',
        query(`select -42.50 as n, '=2+3' as f, 'Malmö, "north"' as t`),
      );
      const { api, run } = await portal.start(configFor(postgresUrl));
      await run('arr');
      const csv = await api.send(
        'get',
        `${pathOf('arr')}/data/main?format=csv`,
      );
      expect(csv.text.split(/\r?\n/)[1]).toMatch(
        /^-42\.50,"?'=2\+3"?,"Malmö, ""north"""$/,
      );
    });

    it('leaves a wrong password in no log, row or reply', async () => {
      const url = new URL(postgresUrl);
      url.password = encodeURIComponent('CANARY/two@x');
      const portal = await createPortal();
      portal.declare('arr', query('select 1'));
      const { api, run } = await portal.start(configFor(url.href), {
        ownEngine: true,
      });
      expect((await run('arr')).failure.class).toBe('connection_auth');

      const everything = inspect(
        [
          portal.logs,
          portal.audits,
          await api.summary(),
          await api.dashboard('arr'),
          await Promise.all(
            ['dashboards', 'versions', 'status', 'runs'].map(t => portal.db(t)),
          ),
        ],
        { depth: null, maxStringLength: null },
      );
      expect(everything).toContain('connection_auth');
      expect(everything).not.toMatch(/CANARY|two(@|%40)x/i);
      expect(everything).not.toContain(url.hostname);
    });
  });
});
