import { BROKEN, sql } from '../__testUtils__/entities';
import { pathOf } from '../__testUtils__/TestClient';
import { describePortal } from '../__testUtils__/TestPortal';
import { DAY } from '../platform/time';

const PATH = pathOf('payroll');
const OTHER_FILE = 'url:https://git.example.com/acme/analytics/b.yaml';
const MANUAL = { ...sql('select 90000 as salary'), alerts: { after: 1 } };
const PUSHED = {
  source: 'push',
  datasets: undefined,
  schedule: { every: '1d' },
};

describePortal('what a team set up', createPortal => {
  async function start(definition) {
    const portal = await createPortal();
    portal.declare('payroll', definition);
    const replica = await portal.start();
    const { api, live, syncCatalog } = replica;
    return {
      ...replica,
      portal,
      sales: api.as('sales'),
      mute: () =>
        api.ok('put', `${PATH}/mute`, {
          until: new Date(portal.now + DAY),
          reason: 'Known',
        }),
      read: async ({ key }) =>
        (await api.with(`Bearer ${key}`).send('get', '/keyed/data/main'))
          .status,
      ping: async ({ key }, end = '') =>
        (await api.with('').send('post', `/ping/${key}${end}`)).status,
      told: () =>
        portal.inbox
          .splice(0)
          .map(each => `${each.type} to ${each.recipient.split('/')[1]}`),
      async declare(refresh, options, afterGap = false) {
        if (afterGap) {
          portal.entities.delete('payroll');
          await syncCatalog();
        }
        portal.declare('payroll', refresh, options);
        await syncCatalog();
        await live('1m');
      },
    };
  }

  it.each([true, false])(
    'is hidden from a team that takes the name in its own file, and is there on return (after a gap: %s)',
    async afterGap => {
      const checked = {
        ...MANUAL,
        checks: [{ name: 'c', dataset: 'main', sql: 'from main' }],
      };
      const {
        api,
        declare,
        live,
        mute,
        portal,
        read,
        run,
        runner,
        sales,
        told,
      } = await start(checked);
      const first = await run('payroll');
      const key = await api.key('payroll', 'data');
      await mute();

      await declare(
        { ...MANUAL, ...BROKEN },
        { owner: 'sales', location: OTHER_FILE },
        afterGap,
      );
      expect(await sales.dashboard('payroll')).toMatchObject({
        served: null,
        lastRun: null,
        mute: null,
        version: 1,
      });
      for (const url of [
        `${PATH}/data/main`,
        `${PATH}/data/main?run=${first.id}`,
        `/runs/${first.id}`,
      ]) {
        expect([url, (await sales.send('get', url)).status]).toEqual([
          url,
          404,
        ]);
      }
      for (const url of [
        '/runs',
        `${PATH}/runs`,
        `${PATH}/checks`,
        `${PATH}/keys`,
        `${PATH}/incidents`,
      ]) {
        expect([url, (await sales.ok('get', url)).items]).toEqual([url, []]);
      }
      for (const query of ['', '?entity=resource:payroll']) {
        expect(
          (await sales.ok('get', `/activity${query}`)).items,
        ).toMatchObject([{ text: 'Added from the catalog.' }]);
      }
      expect(await read(key)).toBe(401);

      await sales.runNow('payroll');
      await runner.idle();
      portal.pass('1d');
      await live('2m');
      expect(told().sort()).toEqual([
        'alert to sales',
        'unmonitored to finance',
      ]);

      await declare(checked, {}, afterGap);
      expect(await api.runs('payroll')).toMatchObject([{ id: first.id }]);
      expect((await api.data('payroll')).rows).toEqual([{ salary: 90000 }]);
      expect((await api.dashboard('payroll')).verdict).toBe('check_failed');
      expect(await read(key)).toBe(200);
    },
  );

  it("lets no ping of the earlier team's job count for the team that took the name", async () => {
    const { api, declare, ping, sales } = await start(PUSHED);
    const key = await api.key('payroll', 'ping');
    await ping(key);
    await declare(PUSHED, { owner: 'sales', location: OTHER_FILE });
    expect(await ping(key)).toBe(401);
    expect((await sales.dashboard('payroll')).verdict).toBe(
      'awaiting_first_run',
    );
  });

  it.each([true, false])(
    'ends when the owner changes in the same file, and both teams are told (after a gap: %s)',
    async afterGap => {
      const { api, declare, mute, portal, read, run, sales, told } =
        await start(MANUAL);
      await run('payroll');
      const [data, badge] = [
        await api.key('payroll', 'data'),
        await api.key('payroll', 'badge'),
      ];
      await api.ok('patch', `${PATH}/settings`, {
        alerts: { to: 'finance' },
        schedule: { every: '1h' },
      });
      await mute();

      await declare(MANUAL, { owner: 'sales' }, afterGap);
      expect(portal.inbox[0].lines[0]).toContain(
        'from group:default/finance to group:default/sales',
      );
      expect(told().sort()).toEqual(['notice to finance', 'notice to sales']);
      expect(await read(data)).toBe(401);
      expect((await sales.ok('get', `${PATH}/keys`)).items).toMatchObject([
        { id: badge.id },
      ]);
      expect(await sales.dashboard('payroll')).toMatchObject({
        mute: null,
        schedule: { every: '1h' },
        settings: { alertsTo: { override: null } },
      });

      await declare({ ...MANUAL, ...BROKEN }, { owner: 'sales' });
      await declare({ ...MANUAL, ...BROKEN }, { owner: 'sales' });
      portal.pass('1h');
      await declare({ ...MANUAL, ...BROKEN }, { owner: 'sales' });
      expect(told()).toEqual(['alert to sales']);
    },
  );

  it('leaves the new owner an open incident that nobody has acknowledged', async () => {
    const { api, declare, live, sales, told } = await start(PUSHED);
    await api.report('payroll', { id: 1, status: 'failed' });
    await live('1m');
    await api.ok('post', `${PATH}/acknowledge`);
    told();
    await declare(PUSHED, { owner: 'sales' });
    expect(told()).toContain('alert to sales');
    expect(await sales.incidents('payroll')).toMatchObject([
      { closedAt: null, acknowledgedAt: null },
    ]);
  });

  it.each([true, false])(
    'moves with its file: ping keys, runs and a standing failure (after a gap: %s)',
    async afterGap => {
      const { api, declare, live, ping, portal, told } = await start(PUSHED);
      const key = await api.key('payroll', 'ping');
      await ping(key);
      portal.pass('1m');
      await ping(key, '/fail');
      await live('1m');
      told();

      await declare(PUSHED, { location: OTHER_FILE }, afterGap);
      expect(await api.dashboard('payroll')).toMatchObject({
        verdict: 'failing',
        version: 1,
        lastSuccessAt: expect.any(String),
      });
      expect(told()).toEqual([]);
      expect(await ping(key)).toBe(200);
      expect((await api.dashboard('payroll')).verdict).toBe('up_to_date');
      expect(await api.runs('payroll')).toHaveLength(3);
    },
  );

  it('keeps a failed check through a move, whether it is declared or reported', async () => {
    const checked = { ...PUSHED, checks: [{ name: 'few', rows: { max: 1 } }] };
    const { api, portal, syncCatalog } = await start(checked);
    await api.report('payroll', { id: 1, status: 'succeeded', rowsLanded: 5 });
    await api.ok('post', `${PATH}/reports/dbt`, {
      metadata: {
        dbt_schema_version:
          'https://schemas.getdbt.com/dbt/run-results/v6.json',
        invocation_id: 'a',
        generated_at: new Date(portal.now),
      },
      args: { which: 'test' },
      elapsed_time: 1,
      results: [
        {
          unique_id: 'test.shop.not_null_orders_id.1',
          status: 'fail',
          failures: 2,
          timing: [],
        },
      ],
    });
    portal.declare('payroll', checked, { location: OTHER_FILE });
    await syncCatalog();
    expect((await api.dashboard('payroll')).verdict).toBe('check_failed');
    expect((await api.checks('payroll')).map(check => check.state)).toEqual([
      'failed',
      'failed',
    ]);
  });
});
