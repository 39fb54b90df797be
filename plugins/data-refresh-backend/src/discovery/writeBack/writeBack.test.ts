import { item, list } from '../../__testUtils__/projects';
import { describePortal } from '../../__testUtils__/TestPortal';
import { SupersetMock, supersetToolType } from '../../__testUtils__/tools';

const OWNER = 'group:default/finance';
const BI = {
  type: 'superset',
  source: 'superset',
  owner: OWNER,
  writeBack: true,
};
const warningAt = time =>
  `Data Refresh: this data may be out of date or wrong. The trouble was noticed at 2027-01-04 ${time} UTC. See https://portal.example.com/data-refresh`;

describePortal('warnings in Superset', createPortal => {
  let mock;
  beforeEach(async () => (mock = await new SupersetMock().start()));
  afterEach(() => mock.close());

  /** By name, what each dashboard and dataset shows. */
  const shown = () =>
    Object.fromEntries(
      [
        ...mock.dashboards.map(each => [
          each.dashboard_title,
          /content: "(.*?)"/.exec(each.css)?.[1],
        ]),
        ...mock.datasets.map(each => [
          each.table_name,
          JSON.parse(each.extra)?.warning_markdown,
        ]),
      ].filter(([, text]) => text),
    );
  const troubleAt = time => {
    const text = warningAt(time);
    return { Sales: text, Large: text, revenue: text, large: text };
  };

  async function setUp(projects: object = { bi: BI }) {
    const [revenue, customers] = ['revenue', 'customers'].map(name =>
      mock.addDataset(name),
    );
    const large = mock.addDataset('large', { sql: 'select * from orders' });
    mock.addDashboard('Sales', [revenue, customers]);
    mock.addDashboard('Large', [large]);
    mock.addDashboard('People', [customers]);
    mock.addDashboard('Unwatched', [mock.addDataset('other')]);

    const portal = await createPortal();
    portal.toolTypes.push(supersetToolType);
    const start = given =>
      portal.start({
        sources: {
          warehouse: {
            type: 'postgres',
            url: 'postgres://reader@db/shop',
            allowedLocations: [],
          },
          superset: {
            type: 'superset',
            ...mock.settings,
            allowedLocations: [],
          },
        },
        projects: {
          shop: {
            type: 'dbt',
            source: 'warehouse',
            owner: OWNER,
            schedule: { every: '24h' },
          },
          ...given,
        },
      });
    let replica = await start(projects);
    const model = (name, reads = []) =>
      item(name, {
        reads,
        table: { source: 'warehouse', schema: 'sales', name },
      });
    await list(portal, 'shop', [
      model('orders'),
      model('revenue', ['model.orders']),
      model('customers'),
    ]);
    // The lease first, or only one of two projects would win it.
    await replica.watch();
    await replica.discover();

    const after = async duration => {
      portal.pass(duration);
      replica.warnings.wake();
      await replica.warnings.idle();
      return shown();
    };
    const report = async (name, status) => {
      await replica.api.ok(
        'post',
        `/dashboards/resource/shop/${name}/reports`,
        { id: `${portal.now}`, status },
      );
      return after('1s');
    };
    for (const name of ['orders', 'revenue', 'customers']) {
      await report(name, 'succeeded');
    }
    return {
      after,
      report,
      finding: async () =>
        (await replica.api.ok('get', '/projects')).items.find(
          ({ name }) => name === 'bi',
        ),
      async restart(given) {
        await replica.stop();
        replica = await start(given);
      },
    };
  }

  it('come with trouble, stay as they are through a restart, and go with it', async () => {
    const { after, report, restart } = await setUp();
    expect(mock.writes).toEqual([]);
    expect(await report('orders', 'failed')).toEqual(troubleAt('08:00'));

    mock.requests.length = 0;
    await after('1m');
    expect(mock.requests).toEqual([]);
    await restart({ bi: BI });
    await after('10m');
    await report('orders', 'failed');
    expect(mock.writes).toEqual([]);

    mock.edit(mock.dashboards[0], { css: '' });
    expect(await after('5m')).toEqual(troubleAt('08:00'));
    expect(await report('orders', 'succeeded')).toEqual({});
    expect(await report('orders', 'failed')).toEqual(troubleAt('08:16'));
  });

  it('come when a deadline passes, with no run at all', async () => {
    const { after } = await setUp();
    expect(Object.keys(await after('3d'))).toEqual([
      'Sales',
      'Large',
      'People',
      'revenue',
      'customers',
      'large',
    ]);
  });

  it('are not written by default, and are removed once when writeBack is switched off', async () => {
    const off = { bi: { ...BI, writeBack: undefined } };
    const { after, report, restart } = await setUp(off);
    expect(await report('orders', 'failed')).toEqual({});
    await restart({ bi: BI });
    expect(await after('1s')).toEqual(troubleAt('08:00'));
    await restart({ bi: { ...BI, every: 'often' } });
    expect(await after('1s')).toEqual(troubleAt('08:00'));
    await restart(off);
    expect(await after('1s')).toEqual({});
    mock.requests.length = 0;
    await after('1h');
    expect(mock.requests).toEqual([]);
  });

  it('are written for two projects of one source, and after an outage', async () => {
    const { after, report, finding } = await setUp({
      bi: { ...BI, include: 'sales' },
      more: { ...BI, exclude: 'sales' },
    });
    mock.outage = { status: 503 };
    expect(await report('orders', 'failed')).toEqual({});
    expect(JSON.stringify(await finding())).toContain('warnings could not');
    mock.outage = undefined;
    expect(await after('1m')).toEqual(troubleAt('08:00'));
    expect(JSON.stringify(await finding())).not.toContain('warnings could not');
  });
});
