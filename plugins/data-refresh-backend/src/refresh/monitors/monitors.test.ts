import { range } from 'lodash';
import { sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';
import {
  describeEachWarehouse,
  filesWarehouse,
} from '../../__testUtils__/warehouses';

const CHANNELS = ['web', 'shop', 'phone', 'app'];
const YESTERDAY = '2027-01-03';

/** Forty orders a day for the two weeks before the tests' today. */
const ORDERS = range(14 * 40).map(id => {
  const day = new Date(Date.parse(YESTERDAY) - Math.floor(id / 40) * 864e5)
    .toISOString()
    .slice(0, 10);
  return {
    id,
    day,
    instant: `${day} 12:00:00`,
    group: CHANNELS[id % 4],
    amount: 10 + (id % 7),
  };
});

const FAULTS = {
  rows: ORDERS.slice(0, 59),
  sums: ORDERS.map(order =>
    order.day === YESTERDAY ? { ...order, amount: order.amount * 100 } : order,
  ),
  categories: ORDERS.filter(order => order.group !== 'web'),
  emptied: [],
  keys: [...ORDERS, ...ORDERS.slice(0, 40)],
};

/** A file that lacks a column with a declared type is refused before any monitor sees it. */
const INFERRED = {};

const normal = (api, name, check) =>
  api.send('post', `${pathOf(name)}/checks/normal`, { body: { check } });

const failedOf = async (api, name) => (await api.dashboard(name)).checks.failed;

describeEachWarehouse((warehouse, table) => {
  const group = `${table[0]}group${table[0]}`;
  const columns = `id, ${group}, amount`;

  describePortal(
    'a dashboard with no checks',
    createPortal => {
      it('leaves Up to date at each fault, and returns when it is mended', async () => {
        await warehouse.load(ORDERS);
        const portal = await createPortal();
        const declare = (name, text) =>
          portal.declare(name, {
            source: 'shop',
            schedule: { every: '1h' },
            ...sql(`select ${text} from ${table}`),
          });
        declare('timed', `${columns}, instant`);
        declare('untimed', columns);
        declare('all', '*');
        const { api, work } = await portal.start({
          sources: { shop: warehouse.source },
        });
        const refresh = async (name, rows?) => {
          await (rows && warehouse.load(rows));
          await api.runNow(name);
          await work();
          return api.dashboard(name);
        };
        await work();
        for (let run = 2; run < 5; run++) {
          await refresh('untimed');
        }

        for (const [monitor, rows] of Object.entries(FAULTS)) {
          await warehouse.load(rows);
          for (const name of ['timed', 'untimed']) {
            const { verdict, checks } = await refresh(name);
            expect([name, verdict, checks.failed]).toEqual([
              name,
              'check_failed',
              expect.arrayContaining([`main: ${monitor}`]),
            ]);
          }
        }
        expect((await refresh('timed', ORDERS)).verdict).toBe('up_to_date');
        expect((await refresh('untimed')).verdict).toBe('up_to_date');

        const restore = await warehouse.dropColumn('amount');
        expect(await refresh('all')).toMatchObject({
          verdict: 'failing',
          failure: { class: 'check_blocked' },
          checks: { failed: ['main: columns'] },
        });
        await restore();
        expect((await refresh('all', ORDERS)).verdict).toBe('up_to_date');
      });
    },
    'SQLITE_3',
  );
}, INFERRED);

describe('monitors', () => {
  const warehouse = filesWarehouse(INFERRED);

  describePortal('in the portal', createPortal => {
    async function start(dashboards, rows = ORDERS) {
      await warehouse.load(rows);
      const portal = await createPortal();
      const declare = (name, refresh, options?) =>
        portal.declare(
          name,
          {
            source: 'shop',
            schedule: { every: '1h' },
            ...sql('select * from "order"'),
            ...refresh,
          },
          options,
        );
      Object.entries(dashboards).forEach(([name, [refresh, options]]) =>
        declare(name, refresh, options),
      );
      const replica = await portal.start({
        sources: { shop: warehouse.source },
      });
      await replica.settle();
      const next = async newRows => {
        await (newRows && warehouse.load(newRows));
        await replica.live('1h', '1h');
      };
      return { portal, declare, next, ...replica };
    }
    const withoutWeb = ORDERS.filter(
      order => order.day !== YESTERDAY || order.group !== 'web',
    );

    it('show values only to readers, until an owner marks them as normal', async () => {
      const { portal, api, next } = await start(
        { sales: [{ alerts: { to: 'owner' } }] },
        withoutWeb,
      );
      const check = 'main: categories';
      const series = `${pathOf('sales')}/checks/series?check=${check}`;
      const values = 'web: 0 rows, usually 10 (group on 2027-01-03).';
      const find = async client =>
        (await client.monitors('sales')).find(({ name }) => name === check);

      expect(await find(api)).toMatchObject({
        automatic: true,
        state: 'failed',
        hasSeries: true,
        message: expect.stringContaining(values),
      });
      expect(portal.inbox).toHaveLength(1);
      expect(portal.inbox[0].title).toBe(
        'sales: a usual value has vanished from "main"',
      );
      expect(portal.inbox[0].lines[0]).toContain(values);
      const [chart] = (await api.ok('get', series)).items;
      expect(chart.name).toBe('Rows where group is web');
      expect(chart.points.at(-1)).toMatchObject({
        value: 0,
        expected: 10,
        state: 'failed',
      });

      const stranger = api.as('stranger');
      const shown = await Promise.all(
        ['', '/checks', '/incidents', '/diagnosis', '/runs'].map(path =>
          stranger.ok('get', pathOf('sales') + path),
        ),
      );
      expect(JSON.stringify(shown)).not.toMatch(/web|usually/);
      expect(await find(stranger)).toMatchObject({ state: 'failed' });
      expect((await stranger.send('get', series)).status).toBe(403);
      expect((await normal(stranger, 'sales', check)).status).toBe(403);

      expect((await normal(api, 'sales', check)).status).toBe(200);
      expect((await normal(api, 'sales', check)).status).toBe(409);
      await next();
      expect((await api.dashboard('sales')).verdict).toBe('up_to_date');
      expect(portal.inbox.slice(1)).toMatchObject([
        { type: 'closed', title: expect.stringContaining('marked as normal') },
      ]);
      const activity = JSON.stringify(await api.ok('get', '/activity'));
      expect(activity).toContain('as normal');
      expect(activity).not.toContain('usually');
    });

    it('keep values out of alerts without showRows, and can be turned off', async () => {
      const { portal, api, declare, syncCatalog, next } = await start(
        { sales: [{ alerts: { to: 'owner', showRows: false } }] },
        withoutWeb,
      );
      expect(portal.inbox).toHaveLength(1);
      expect(JSON.stringify(portal.inbox)).not.toContain('web');

      declare('sales', { monitors: 'off' });
      await syncCatalog();
      await next();
      expect(await api.monitors('sales')).toEqual([]);
      expect((await api.dashboard('sales')).verdict).toBe('up_to_date');
      expect(await portal.db('monitor_samples')).toEqual([]);
    });

    it('publish a held run once its change is marked as normal', async () => {
      const { api, next, portal, work } = await start({
        sales: [{ alerts: { after: 1 } }],
      });
      await warehouse.dropColumn('amount');
      await next();
      expect(portal.inbox).toMatchObject([
        {
          title:
            'sales: new data is held back: a column of "main" is gone, or has changed kind',
          lines: expect.arrayContaining([
            expect.stringContaining('See the column "amount".'),
          ]),
        },
      ]);
      expect((await api.data('sales')).rows[0]).toHaveProperty('amount');

      await normal(api, 'sales', 'main: columns');
      await work();
      expect((await api.data('sales')).rows[0]).not.toHaveProperty('amount');
      expect((await api.dashboard('sales')).verdict).toBe('up_to_date');
    });

    it('keep a failure when its dataset is renamed', async () => {
      const { api, declare, syncCatalog, next } = await start({ sales: [] });
      await next(FAULTS.rows);
      declare('sales', {
        datasets: [{ name: 'orders', sql: 'select * from "order"' }],
      });
      await syncCatalog();
      await next();
      await next();
      expect(await failedOf(api, 'sales')).toEqual(['main: rows']);

      await normal(api, 'sales', 'main: rows');
      await next();
      const names = (await api.monitors('sales')).map(({ dataset }) => dataset);
      expect(new Set(names)).toEqual(new Set(['orders']));
    });

    it('send one message for one source and one lineage', async () => {
      const { portal, api, next } = await start({
        sales: [],
        margin: [],
        report: [{}, { owner: 'board', dependsOn: ['sales'] }],
      });
      await next(withoutWeb);
      expect(await failedOf(api, 'report')).toEqual(['main: categories']);
      expect(portal.inbox).toMatchObject([
        { title: 'Unusual data from source "shop"' },
      ]);
      await next(ORDERS);
      expect(portal.inbox.slice(1)).toMatchObject([{ type: 'recovery' }]);
    });
  });
});
