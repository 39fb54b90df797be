import { randomUUID } from 'node:crypto';
import { mockCredentials } from '@backstage/backend-test-utils';
import { sql } from '../../__testUtils__/entities';
import { describeWithPostgres } from '../../__testUtils__/postgres';
import { item, list } from '../../__testUtils__/projects';
import {
  ALLOWED,
  describePortal,
  eventually,
} from '../../__testUtils__/TestPortal';
import { postgresWarehouse } from '../../__testUtils__/warehouses';
import { DAY } from '../../platform/time';

const WAREHOUSE = {
  type: 'postgres',
  url: 'postgres://reader@127.0.0.1:1/db',
  allowedLocations: ALLOWED,
};
const table = name => ({ source: 'warehouse', schema: 'public', name });
const model = (name, reads = [], kind = 'reported') =>
  item(name, {
    table: table(name),
    reads: reads.map(each => `model.${each}`),
    refresh: { kind },
  });
const live = (name, tables, rest = {}) =>
  item(name, {
    type: 'dashboard',
    refresh: { kind: 'live' },
    readsTables: tables.map(table),
    ...rest,
  });
const path = ref => `/dashboards/resource/${ref}`;
const PUSHED = { source: 'push', datasets: undefined };

const SHOP = [
  model('countries', [], 'static'),
  model('order'),
  model('users'),
  model('revenue', ['order']),
  model('report', ['revenue', 'users', 'countries'], 'live'),
];

const projectsWith = shop => ({
  shop: { type: 'dbt', owner: 'data', schedule: { every: '1d' }, ...shop },
  bi: { type: 'dbt', owner: 'finance' },
});

async function setUp(createPortal, boards, { config = {}, shop = {} } = {}) {
  const portal = await createPortal();
  const replica = await portal.start({
    admins: ['admin'],
    sources: { warehouse: WAREHOUSE },
    projects: projectsWith(shop),
    ...config,
  });
  await list(portal, 'shop', SHOP);
  await list(portal, 'bi', boards);
  await replica.discover();
  const api = replica.api.as('admin');
  const get = ref => api.ok('get', path(ref));
  const report = async (status, ...refs) => {
    for (const ref of refs) {
      portal.pass('1m');
      await api.ok('post', `${path(ref)}/reports`, {
        id: randomUUID(),
        status,
      });
    }
  };
  return {
    ...replica,
    portal,
    api,
    get,
    report,
    build: () =>
      report('succeeded', 'shop/order', 'shop/users', 'shop/revenue'),
    said: async ref => {
      const { verdict, reason } = await get(ref);
      return `${verdict}: ${reason}`;
    },
    alerts: () => portal.inbox.filter(({ type }) => type === 'alert'),
  };
}

describePortal('lineage', createPortal => {
  it('judges a live dashboard by its tables, and says calmly what it lacks', async () => {
    const {
      alerts,
      api,
      build,
      get,
      live: pass,
      portal,
      said,
    } = await setUp(createPortal, [
      live('sales', ['report']),
      live('mixed', ['users', 'sheet']),
      live('opaque', ['users'], { unknownReads: 'A dataset uses a template.' }),
      live('empty', []),
    ]);
    expect(await said('bi/sales')).toMatch(
      /^awaiting_first_run: Its upstream "(revenue|users)" has not had a good run yet/,
    );

    await build();
    expect(await get('bi/sales')).toMatchObject({
      verdict: 'up_to_date',
      deadline: 'upstream',
      lastSuccessAt: (await get('shop/users')).lastSuccessAt,
    });
    expect(
      await Promise.all(
        ['bi/mixed', 'bi/opaque', 'bi/empty', 'shop/countries'].map(said),
      ),
    ).toEqual([
      'unknown: It reads "public.sheet", which nothing here watches.',
      'unknown: A dataset uses a template.',
      'unknown: It names no table that it reads, so nothing says how recent its data is.',
      'not_scheduled: It has no deadline, so its age does not affect the dashboards that read it.',
    ]);
    await pass('20h', '4h');
    expect(alerts()).toEqual([]);
    expect((await api.summary()).attention.total).toBe(0);
    expect(
      portal.entities.get('provided resource:bi/sales').spec.dependsOn,
    ).toEqual(['resource:shop/report']);

    const refused = await api.send('patch', `${path('bi/sales')}/settings`, {
      body: { schedule: { every: '1h' } },
    });
    expect(refused.body.error.message).toContain('takes no schedule');
  });

  it('takes no trouble from a retired job for a table that another writes', async () => {
    const writer = (name, switchedOff) =>
      item(name, { type: 'job', writesTables: [table('raw')], switchedOff });
    const { get, report } = await setUp(createPortal, [
      live('board', ['raw']),
      writer('old', true),
      { ...writer('new', false), schedule: { every: '1d' } },
    ]);
    await report('failed', 'bi/old');
    await report('succeeded', 'bi/new');
    expect((await get('bi/board')).verdict).toBe('up_to_date');
    await report('failed', 'bi/new');
    expect((await get('bi/board')).verdict).toBe('upstream_problem');
  });

  it('is not green over a model that the filters leave out', async () => {
    const { report, said } = await setUp(
      createPortal,
      [live('sales', ['report'])],
      { shop: { exclude: 'revenue' } },
    );
    await report('succeeded', 'shop/order', 'shop/users');
    expect(await said('bi/sales')).toBe(
      'unknown: Its upstream "report" reads tables of which nothing is known. It reads "revenue", which nothing here watches.',
    );
  });

  it('lets go of a model that the filters come to leave out', async () => {
    const { build, portal, said } = await setUp(createPortal, [
      live('sales', ['users']),
    ]);
    await build();
    const { discover } = await portal.start({
      sources: { warehouse: WAREHOUSE },
      projects: projectsWith({ exclude: 'users' }),
    });
    await discover();
    portal.pass('1h');
    await discover();
    expect(await said('bi/sales')).toBe(
      'unknown: It reads "public.users", which nothing here watches.',
    );
  });

  it('lets a seed and a view fail, and clears what reads them without a run', async () => {
    const { build, get, report } = await setUp(createPortal, [
      live('sales', ['report']),
    ]);
    await build();
    for (const ref of ['shop/countries', 'shop/report']) {
      await report('failed', ref);
      await report('succeeded', 'bi/sales');
      expect([await get(ref), await get('bi/sales')]).toMatchObject([
        { verdict: 'failing' },
        { verdict: 'upstream_problem' },
      ]);
      await report('succeeded', ref);
      expect([await get(ref), await get('bi/sales')]).toMatchObject([
        { verdict: 'up_to_date' },
        { verdict: 'up_to_date' },
      ]);
    }
  });

  it('sends one alert for a broken model, even when what is below it is late for days', async () => {
    const {
      alerts,
      api,
      build,
      get,
      live: pass,
      portal,
      report,
    } = await setUp(createPortal, [
      live('sales', ['report']),
      live('people', ['users']),
    ]);
    await build();
    await pass('2h', '1h');
    await report('failed', 'shop/order');
    for (let day = 0; day < 5; day++) {
      if (day === 3) {
        await api.ok('put', `${path('shop/order')}/mute`, {
          until: new Date(portal.now + 7 * DAY).toISOString(),
          reason: 'A fix is on its way',
        });
      }
      await pass('1d', '12h');
      await report('succeeded', 'shop/users');
    }
    expect(alerts()).toMatchObject([
      {
        title: 'order: the refresh is failing',
        lines: expect.arrayContaining([
          'It affects 1 dashboard and 2 tables downstream.',
          'The dashboard is "sales".',
        ]),
      },
    ]);
    expect(await get('shop/order')).toMatchObject({
      affects: 1,
      affected: [{ entityRef: 'resource:bi/sales', title: 'sales' }],
    });

    expect((await api.summary()).attention.total).toBe(1);
    expect((await get('bi/sales')).reason).toBe(
      'Its upstream "order" is failing.',
    );

    const { nodes, edges } = await api.ok(
      'get',
      `${path('shop/revenue')}/lineage`,
    );
    expect(
      nodes.map(
        node => `${node.side} ${node.title} ${node.verdict} ${node.cause}`,
      ),
    ).toEqual([
      'self revenue stale false',
      'upstream order failing true',
      'downstream report upstream_problem false',
      'downstream sales upstream_problem false',
    ]);
    expect(edges.map(({ from, to }) => from + to)).toEqual(['10', '02', '23']);

    // Repairing the model alone leaves the one below it late, which is then news.
    await report('succeeded', 'shop/order');
    await pass('1m');
    expect(alerts().at(-1).title).toBe('revenue: the data is stale');
    expect((await get('shop/revenue')).needsAttention).toBe(true);
  });

  it('names in an alert only the dashboards in which its recipient has a role', async () => {
    const {
      alerts,
      build,
      live: pass,
      portal,
      report,
      syncCatalog,
    } = await setUp(createPortal, [live('sales', ['report'])], {
      config: { nameAffected: 'own' },
    });
    portal.declare(
      'mine',
      { ...PUSHED, deadline: 'upstream' },
      { owner: 'data' },
    );
    portal.entities
      .get('mine')
      .relations.push({ type: 'dependsOn', targetRef: 'resource:shop/order' });
    await syncCatalog();
    await build();
    await pass('2h', '1h');
    await report('failed', 'shop/order');
    await pass('1m');
    expect(alerts()[0].lines.at(-1)).toBe(
      'The dashboards are "mine" and 1 more.',
    );
  });

  it('makes what runs after a view wait for the tables behind it', async () => {
    const { build, get, portal, report, syncCatalog } = await setUp(
      createPortal,
      [],
    );
    portal.declare('export', { ...PUSHED, schedule: { after: 'upstream' } });
    portal.entities
      .get('export')
      .relations.push({ type: 'dependsOn', targetRef: 'resource:shop/report' });
    await syncCatalog();
    await report('succeeded', 'default/export');
    await build();
    portal.pass('2h');
    expect((await get('default/export')).verdict).toBe('stale');
  });

  describe('from OpenLineage', () => {
    async function start() {
      const world = await setUp(createPortal, [live('sales', ['made'])]);
      const { portal, api, syncCatalog } = world;
      const declare = (job, owner) =>
        portal.declare(
          job,
          {
            ...PUSHED,
            schedule: { every: '1d' },
            target: { namespace: 'etl', job },
          },
          { owner },
        );
      declare('writer', 'finance');
      declare('reader', 'finance');
      declare('stranger', 'ops');
      await syncCatalog();
      const datasets = names =>
        names.map(name => ({
          namespace: 'postgres://localhost:1',
          name: `db.public.${name}`,
        }));
      return {
        ...world,
        declare,
        async send(job, eventType, inputs, outputs = [], runId = randomUUID()) {
          portal.pass('1m');
          await api
            .with(mockCredentials.service.header())
            .ok('post', '/api/v1/lineage', {
              eventType,
              eventTime: new Date(portal.now).toISOString(),
              run: { runId },
              job: { namespace: 'etl', name: job },
              inputs: datasets(inputs),
              outputs: datasets(outputs),
            });
          await syncCatalog();
        },
        above: async ref =>
          (await api.ok('get', `${path(ref)}/lineage`)).nodes
            .filter(node => node.side === 'upstream' && node.depth === 1)
            .map(node => node.title)
            .sort(),
      };
    }

    it('follows the inputs of the last whole run, and of those since', async () => {
      const { above, send } = await start();
      const runId = randomUUID();
      await send('writer', 'COMPLETE', [], ['made']);
      await send('reader', 'START', ['made', 'users'], [], runId);
      await send('reader', 'COMPLETE', [], [], runId);
      await send('reader', 'FAIL', ['order']);
      await send('reader', 'COMPLETE', []);
      expect(await above('default/reader')).toEqual([
        'order',
        'users',
        'writer',
      ]);
      await send('reader', 'COMPLETE', ['made']);
      expect(await above('default/reader')).toEqual(['writer']);
    });

    it('keeps the failure of a job that is renamed, until it writes under its new name', async () => {
      const { above, declare, get, portal, send, syncCatalog } = await start();
      await send('writer', 'FAIL', [], ['made']);
      portal.entities.delete('writer');
      declare('renamed', 'finance');
      await syncCatalog();
      portal.pass('1h');
      await syncCatalog();
      expect((await get('bi/sales')).verdict).toBe('upstream_problem');
      await send('renamed', 'COMPLETE', [], ['made']);
      expect(await above('bi/sales')).toEqual(['renamed']);
    });

    it("lets no team's outputs colour another's dashboards", async () => {
      const { above, declare, get, send, syncCatalog } = await start();
      await send('stranger', 'COMPLETE', [], ['made', 'users']);
      expect((await get('bi/sales')).verdict).toBe('unknown');

      await send('writer', 'COMPLETE', [], ['made']);
      await send('stranger', 'FAIL', [], ['made']);
      expect((await get('bi/sales')).verdict).toBe('up_to_date');

      // Naming another owner does not bring along what the earlier one said.
      declare('stranger', 'finance');
      await syncCatalog();
      expect(await above('bi/sales')).toEqual(['writer']);
    });
  });
});

describeWithPostgres('the lineage of declared SQL', () => {
  const { source } = postgresWarehouse();

  describePortal(
    'on a real search path',
    createPortal => {
      it('joins the tables that are watched, and needs none to be', async () => {
        const { build, gate, get, portal, report, syncCatalog, work } =
          await setUp(createPortal, [], {
            config: { sources: { warehouse: source } },
          });
        const daily = text => ({
          source: 'warehouse',
          schedule: { every: '1d' },
          ...sql(text),
        });
        portal.declare('joined', daily('select count(*) as n from "order"'));
        portal.declare(
          'apart',
          daily(
            'with "order" as (select 1 from pg_class) select count(*) as n from "order"',
          ),
        );
        await syncCatalog();
        await build();
        await work();
        await report('failed', 'shop/order');
        // The source hangs when it is asked again, which costs no time and no link.
        gate.hold();
        portal.pass('10m');
        await syncCatalog();
        await eventually(() => gate.held.length > 0);
        await syncCatalog();
        expect(gate.held).toHaveLength(1);
        expect([
          await get('default/joined'),
          await get('default/apart'),
        ]).toMatchObject([
          { verdict: 'upstream_problem' },
          { verdict: 'up_to_date' },
        ]);
      });
    },
    'SQLITE_3',
  );
});
