import { ordersUntil } from '../../../__testUtils__/orders';
import { pathOf } from '../../../__testUtils__/TestClient';
import { describePortal } from '../../../__testUtils__/TestPortal';
import {
  describeEachWarehouse,
  filesWarehouse,
} from '../../../__testUtils__/warehouses';
import { DIALECTS } from '../../../query/sources/dialects';

const GOOD = ordersUntil('03-02');
const isLast = row => row.day === '2027-03-02';

async function watch(createPortal, warehouse, refresh = {}) {
  const portal = await createPortal();
  portal.setTime('03-02 05:00');
  const declare = (keys = {}) =>
    portal.declare('arr', {
      source: 'warehouse',
      datasets: null,
      schedule: { every: '24h' },
      tables: ['order'],
      ...refresh,
      ...keys,
    });
  declare();
  const replica = await portal.start({
    sources: { warehouse: warehouse.source },
  });
  const { api } = replica;
  const read = async () => {
    const checks = await api.monitors('arr');
    return {
      verdict: (await api.dashboard('arr')).verdict,
      failed: checks
        .filter(each => ['failed', 'error'].includes(each.state))
        .filter(each => each.severity === 'error')
        .map(each => each.name.replace('order: ', '')),
      sql: checks.find(each => each.kind === 'table')?.sql,
      checks,
    };
  };
  return {
    ...replica,
    portal,
    declare,
    read,
    async look(rows?, time?) {
      if (rows) {
        await warehouse.load(rows);
      }
      if (time) {
        portal.setTime(time);
      }
      await replica.run('arr');
      return read();
    },
  };
}

const HEALTHY = { verdict: 'up_to_date', failed: [] };
const failing = name => ({
  verdict: 'check_failed',
  failed: expect.arrayContaining([name]),
});

describeEachWarehouse(warehouse => {
  describePortal(
    'a table watched in place',
    createPortal => {
      it('fails on each fault until it is mended', async () => {
        const { look } = await watch(createPortal, warehouse);
        expect(await look(ordersUntil('03-01', 20))).toMatchObject(HEALTHY);
        expect(await look(GOOD, '03-03 05:00')).toMatchObject(HEALTHY);

        const faults = [
          ['rows', GOOD.slice(-100)],
          [
            'sums',
            GOOD.map(row =>
              isLast(row) ? { ...row, amount: row.amount * 100 } : row,
            ),
          ],
          ['categories', GOOD.filter(row => row.group !== 'web')],
          ['emptied', []],
          ['keys', [...GOOD, ...GOOD.filter(isLast)]],
        ];
        for (const [monitor, rows] of faults) {
          expect(await look(rows)).toMatchObject(failing(monitor));
          expect(await look(GOOD)).toMatchObject(HEALTHY);
        }
      });

      it('fails when a column goes', async () => {
        const { look } = await watch(createPortal, warehouse);
        await look(GOOD, '03-03 05:00');
        const restore = await warehouse.dropColumn('amount');
        expect(await look()).toMatchObject(failing('columns'));
        await restore();
        expect(await look(GOOD)).toMatchObject(HEALTHY);
      });

      it('reads only the recent days of a large table, and judges them', async () => {
        const { look } = await watch(createPortal, warehouse);
        const large = ordersUntil('03-02', 30, 90);
        await look(large.filter(row => !isLast(row)));

        const next = await look(large, '03-03 05:00');
        expect(next).toMatchObject(HEALTHY);
        expect(next.sql).toEqual([
          expect.stringMatching(/where 1 = 0$/),
          expect.stringMatching(/\nwhere .day. >= date '2027-02-24'/),
        ]);
        const doubled = [...large, ...large.filter(isLast)];
        expect(await look(doubled)).toMatchObject(failing('keys'));
        expect(await look(large)).toMatchObject(HEALTHY);
        expect(await look([])).toMatchObject(failing('emptied'));
      });
    },
    'SQLITE_3',
  );
}, {});

describePortal('the tables of a definition', createPortal => {
  const warehouse = filesWarehouse({});

  it('are read after a pushed run, and a failure can be marked as normal', async () => {
    const { api, settle, read, portal } = await watch(createPortal, warehouse, {
      source: 'push',
      tables: { name: 'order', source: 'warehouse' },
    });
    const push = async (id, rows) => {
      await warehouse.load(rows);
      portal.pass('12h');
      await api.report('arr', { id, status: 'succeeded' });
      await settle();
      return read();
    };
    expect(await push('a', ordersUntil('03-01', 20))).toMatchObject(HEALTHY);
    const withoutWeb = GOOD.filter(row => !isLast(row) || row.group !== 'web');
    expect(await push('b', withoutWeb)).toMatchObject(failing('categories'));
    expect(portal.inbox).toHaveLength(1);

    await api.ok('post', `${pathOf('arr')}/checks/normal`, {
      check: 'order: categories',
    });
    await settle();
    expect(await read()).toMatchObject(HEALTHY);
    expect(await push('c', withoutWeb)).toMatchObject(HEALTHY);
  });

  it('hold back no dataset, and take their monitors with them', async () => {
    const { look, declare, syncCatalog, read, api } = await watch(
      createPortal,
      warehouse,
      { datasets: { name: 'main', sql: 'select 1 as n' } },
    );
    await look(GOOD, '03-03 05:00');
    const restore = await warehouse.dropColumn('amount');
    expect(await look()).toMatchObject(failing('columns'));
    await restore();
    expect((await api.runs('arr')).at(-1).status).toBe('succeeded');

    declare({ tables: null });
    await syncCatalog();
    const { checks, verdict } = await read();
    expect(checks.filter(({ table }) => table)).toEqual([]);
    expect(verdict).toBe('up_to_date');
  });

  it('fail when one cannot be read', async () => {
    const { look } = await watch(createPortal, warehouse, { tables: 'gone' });
    expect(await look(GOOD)).toMatchObject(failing('gone: readable'));
  });

  it('must be on a source that the file may query', async () => {
    const { api, declare, syncCatalog } = await watch(createPortal, warehouse);
    for (const [keys, message] of [
      [{ source: 'push' }, 'must say where a table is'],
      [{ tables: { name: 't', source: 'push' } }, 'cannot be queried'],
      [{ tables: { name: 't', source: 'warehuose' } }, 'Did you mean'],
      [{ monitors: 'off' }, 'with its monitors on'],
    ]) {
      declare(keys);
      await syncCatalog();
      expect((await api.dashboard('arr')).problems).toMatchObject([
        { message: expect.stringContaining(message) },
      ]);
    }
  });

  describe('with metadata', () => {
    let changedAt;
    beforeEach(() => {
      DIALECTS.duckdb.tableMetadata = () =>
        `select null::bigint as row_count, timestamptz '2027-${changedAt}+00' as changed_at`;
    });
    afterEach(() => delete DIALECTS.duckdb.tableMetadata);

    it('are not queried while they stand still, and become overdue', async () => {
      const { look } = await watch(createPortal, warehouse);
      for (const day of [1, 2, 3, 4, 5, 6, 7, 8]) {
        changedAt = `03-0${day + 1} 04:00:00`;
        const rows = ordersUntil(`03-0${day}`, 10 + day);
        expect(await look(rows, `03-0${day + 1} 05:00`)).toMatchObject(HEALTHY);
      }
      const onlyMetadata = { sql: [expect.stringContaining('changed_at')] };
      expect(await look(undefined, '03-09 09:00')).toMatchObject({
        ...HEALTHY,
        ...onlyMetadata,
      });
      expect(await look(undefined, '03-13 05:00')).toMatchObject({
        ...failing('freshness'),
        ...onlyMetadata,
      });
    });
  });
});
