import { describeDiscoveryContract } from 'backstage-plugin-data-refresh-node/testUtils';
import { signIn } from './__testUtils__/signIn';
import { SupersetMock } from './__testUtils__/SupersetMock';

describe('Superset', () => {
  let mock: SupersetMock;
  let orders;
  let sales;
  const start = (settings = {}) => signIn({ ...mock.settings, ...settings });
  const first = async (settings = {}) =>
    (await (await start(settings)).discover()).items[0];
  const place = {
    connection: { kind: 'postgres', host: 'db', port: 5432 },
    database: 'shop',
    schema: 'sales',
  };

  beforeEach(async () => {
    mock = await new SupersetMock().start();
    orders = mock.addDataset('orders');
    sales = mock.addDashboard('Sales', [orders]);
  });
  afterEach(() => mock.close());

  describeDiscoveryContract({
    mock: () => mock,
    prepare: async () => (await start()).discover,
    add: title => mock.addDashboard(title),
    rename: (dashboard, title) =>
      mock.edit(dashboard, { dashboard_title: title }),
  });

  it('reports a wrong password and a voided token as unauthorized', async () => {
    const unauthorized = { kind: 'unauthorized' };
    await expect(start({ password: 'wrong' })).rejects.toMatchObject(
      unauthorized,
    );
    const session = await start();
    mock.voidTokens();
    await expect(session.discover()).rejects.toMatchObject(unauthorized);
  });

  it('lists published dashboards, with their tables and queries', async () => {
    const sql = 'select * from customers';
    mock.addDashboard('Draft', [orders], { published: false });
    mock.edit(sales, {
      datasets: [mock.addDataset('big', { sql }), orders],
      owners: [
        {
          id: 1,
          first_name: 'Sales',
          last_name: 'Team',
          email: 'sales@example.com',
        },
      ],
      tags: [...sales.tags, { id: 2, name: 'finance', type: 1 }],
    });
    const readsTables = [{ ...place, name: 'orders' }];
    const queries = [{ ...place, sql }];
    expect((await (await start()).discover()).items).toEqual([
      {
        id: 'dashboard/1',
        name: 'Sales',
        title: 'Sales',
        type: 'dashboard',
        tags: ['finance'],
        owners: ['sales@example.com', 'Sales Team'],
        links: [
          {
            url: `${mock.url}/superset/dashboard/1/`,
            title: 'Open in Superset',
          },
        ],
        refresh: { kind: 'live' },
        readsTables,
        queries,
        parts: [
          { id: 'dataset/1', readsTables },
          { id: 'dataset/2', queries },
        ],
      },
    ]);
  });

  it.each([
    [
      'postgresql+psycopg2://u:XXXXXXXXXX@db/my%20shop?sslmode=require',
      { connection: { kind: 'postgres', host: 'db' }, database: 'my shop' },
    ],
    [
      'mysql://u@db:3306/shop',
      { connection: { kind: 'mysql', host: 'db', port: 3306 }, schema: 'shop' },
    ],
    [
      'bigquery://acme/mart',
      {
        connection: { kind: 'bigquery', host: 'acme' },
        database: 'acme',
        schema: 'mart',
      },
    ],
    [
      'trino://u@lake:8080/hive/sales',
      {
        connection: { kind: 'trino', host: 'lake', port: 8080 },
        database: 'hive',
        schema: 'sales',
      },
    ],
  ])('places a dataset with no schema in %s', async (uri, expected) => {
    mock.uri = uri;
    mock.edit(orders, { catalog: null, schema: null });
    expect((await first()).readsTables).toEqual([
      { ...expected, name: 'orders' },
    ]);
  });

  it.each([undefined, 'sqlite:///shop.db'])(
    'needs to be told which source the database %s is',
    async uri => {
      mock.uri = uri;
      expect(await first()).toMatchObject({
        readsTables: [],
        unknownReads: expect.stringContaining('`databases`'),
      });
      expect(
        await first({ databases: { Warehouse: 'warehouse' } }),
      ).toMatchObject({
        readsTables: [{ source: 'warehouse', name: 'orders' }],
        unknownReads: undefined,
      });
    },
  );

  it.each([
    ['Jinja', { sql: 'select * from {{ dataset(1) }}' }],
    ['does not show', { hidden: true }],
  ])(
    'says "%s" for a dataset with %j, and keeps the others',
    async (words, fields) => {
      sales.datasets.push(mock.addDataset('other', fields));
      expect(await first()).toMatchObject({
        readsTables: [{ name: 'orders' }],
        queries: [],
        unknownReads: expect.stringContaining(words),
      });
    },
  );

  describe('its warnings', () => {
    const LATE = { 'dashboard/1': 'Late', 'dataset/1': 'Late' };

    it('are written once, and only on what is named', async () => {
      mock.addDashboard('Fine', [mock.addDataset('customers')]);
      const { show } = await start();
      await show(LATE);
      await show(LATE);
      await (await start()).show(LATE);
      expect(mock.writes.map(({ path }) => path)).toEqual([
        '/api/v1/dashboard/1',
        '/api/v1/dataset/1',
      ]);
      await show();
      expect([sales.css, orders.extra]).toEqual(['', null]);
    });

    it('take two requests while nothing is wrong and nothing changes', async () => {
      const { show } = await start();
      await show();
      mock.requests.length = 0;
      await show();
      expect(mock.requests).toHaveLength(2);
    });

    it('are taken from a copy, and from a dashboard that is saved with an old one', async () => {
      const { show } = await start();
      await show(LATE);
      const { css } = sales;
      await show();
      await show();
      const copy = mock.addDashboard('Copy', [], { css, published: false });
      mock.edit(sales, { css });
      await show();
      expect([sales.css, copy.css]).toEqual(['', '']);
    });

    it('reach the others when one is refused, and that one once it is allowed', async () => {
      const { show } = await start();
      await show(LATE);
      mock.locked.add(sales);
      await expect(show()).rejects.toThrow('on 1 of');
      expect(orders.extra).toBeNull();
      mock.locked.clear();
      await show();
      expect(sales.css).toBe('');
    });
  });
});
