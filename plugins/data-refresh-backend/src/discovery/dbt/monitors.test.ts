import { FakeDbt } from '../../__testUtils__/FakeDbt';
import { ordersUntil } from '../../__testUtils__/orders';
import { startDbtPortal } from '../../__testUtils__/postArtifacts';
import { describePortal } from '../../__testUtils__/TestPortal';
import { filesWarehouse } from '../../__testUtils__/warehouses';

const ROWS = ordersUntil('03-02');
const SCAN = { monitors: 'scan', schemas: 'main' };

describePortal("a dbt project's tables", createPortal => {
  const warehouse = filesWarehouse({});

  async function setUp(config = {}, others = {}) {
    const portal = await createPortal();
    portal.setTime('03-03 05:00');
    const dbt = new FakeDbt(portal, {
      orders: { database: null, alias: 'order', checksum: { checksum: 'a' } },
      ...others,
    });
    const { post, read, replica } = await startDbtPortal(
      portal,
      { source: 'warehouse', ...config },
      { sources: { warehouse: { ...warehouse.source, allowedLocations: [] } } },
    );
    const checksOf = async name => (await read(name, '/checks')).items;
    const look = async () => {
      const checks = await checksOf('orders');
      const { verdict } = await read('orders');
      return { verdict, checks, table: checks.find(c => c.kind === 'table') };
    };
    const build = async () => {
      portal.pass('1m');
      const { manifest, results } = dbt.run({}, { schema: 'main' });
      const json = JSON.stringify(results).replaceAll('\\"dw\\".', '');
      await post(JSON.parse(json));
      await post(manifest);
      portal.pass('30s');
      await replica.settle();
      return look();
    };
    await warehouse.load(ROWS);
    return {
      portal,
      dbt,
      replica,
      build,
      look,
      checksOf,
      first: await build(),
    };
  }

  it('give their columns and no rows, and an edited model may change them', async () => {
    const { first, build, dbt } = await setUp();
    expect(first.table).toMatchObject({
      state: 'passed',
      sql: ['select *\nfrom "main"."order"\nwhere 1 = 0'],
    });
    const restore = await warehouse.dropColumn('amount');
    expect((await build()).verdict).toBe('check_failed');
    await restore();
    expect((await build()).verdict).toBe('up_to_date');

    dbt.nodes.orders.checksum = { checksum: 'b' };
    await warehouse.dropColumn('amount');
    expect((await build()).verdict).toBe('up_to_date');
  });

  it('are scanned once a build, until the budget of the day is used', async () => {
    const { portal, replica, build, look } = await setUp({
      ...SCAN,
      scansPerDay: 2,
    });
    await warehouse.load([]);
    await replica.api.ok('post', '/dashboards/resource/shop/orders/checks/run');
    await replica.settle();
    expect(await look()).toMatchObject({
      verdict: 'up_to_date',
      table: { state: 'passed', sql: [] },
    });
    expect((await build()).verdict).toBe('check_failed');

    await warehouse.load(ROWS);
    expect(await build()).toMatchObject({
      verdict: 'check_failed',
      table: {
        state: 'error',
        severity: 'warn',
        message: expect.stringContaining('has used its 2 scans for today'),
      },
    });
    portal.pass('20h');
    expect((await build()).verdict).toBe('up_to_date');
  });

  it('leave out views and sources, scan only the listed schemas, and quote names', async () => {
    const { checksOf } = await setUp(SCAN, {
      'source.sales': {},
      staged: { database: null, config: { materialized: 'view' } },
      odd: { database: null, alias: 'a"; drop.b' },
      elsewhere: { database: null, schema: 'scratch' },
    });
    expect(await checksOf('staged')).toEqual([]);
    expect(await checksOf('sales')).toEqual([]);
    expect(await checksOf('odd')).toMatchObject([
      {
        severity: 'warn',
        sql: [expect.stringContaining('from "main"."a""; drop.b"\n')],
      },
    ]);
    expect((await checksOf('elsewhere'))[0].description).toContain(
      'none of its rows',
    );
  });

  it('are left alone with monitors: off', async () => {
    expect((await setUp({ monitors: 'off' })).first.checks).toEqual([]);
  });
});
