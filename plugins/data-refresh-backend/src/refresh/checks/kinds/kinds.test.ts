import { range } from 'lodash';
import { describePortal } from '../../../__testUtils__/TestPortal';
import { at } from '../../../__testUtils__/times';
import {
  describeEachWarehouse,
  filesWarehouse,
} from '../../../__testUtils__/warehouses';
import { DAY } from '../../../platform/time';

const many = (count, row) => range(count).map(id => ({ id, ...row }));

/** Ten rows on each weekday of the six weeks up to a day, and none at weekends. */
const weekdaysUntil = day =>
  range(42)
    .map(ago => new Date(at(`${day} 12:00`) - ago * DAY))
    .filter(date => date.getUTCDay() % 6 !== 0)
    .flatMap(date => many(10, { day: date.toISOString().slice(0, 10) }));

describeEachWarehouse((warehouse, order) => {
  const ledger = filesWarehouse();

  describePortal(
    'a check',
    createPortal => {
      /** Gives a function that loads the table, refreshes, and gives the check's result. */
      async function watch(check, now = '03-03 05:00') {
        const portal = await createPortal();
        portal.setTime(now);
        portal.declare('arr', {
          source: 'warehouse',
          datasets: null,
          checks: { name: 'c', ...check },
        });
        const { api, run } = await portal.start({
          sources: { warehouse: warehouse.source, ledger: ledger.source },
        });
        return async rows => {
          await warehouse.load(rows);
          await run('arr');
          const [result] = await api.checks('arr');
          const bad = ['failed', 'error'].includes(result.state);
          expect((await api.dashboard('arr')).verdict === 'check_failed').toBe(
            bad,
          );
          return result;
        };
      }
      const passed = { state: 'passed', rows: [], totalRows: 0 };
      const failedWith = (...rows) => ({
        state: 'failed',
        rows,
        totalRows: rows.length,
      });

      it('catches a load that stopped, and an empty table', async () => {
        const freshness = { column: 'instant', within: '3h' };
        const judge = await watch({ table: 'order', freshness });
        expect(await judge([{ instant: '2027-03-03 01:30:00' }])).toMatchObject(
          failedWith({ newest: '2027-03-03T01:30:00Z', age: '3h30m' }),
        );
        expect(await judge([])).toMatchObject(failedWith({ newest: null }));
        expect(await judge([{ instant: '2027-03-03 02:00:00' }])).toMatchObject(
          passed,
        );
      });

      it.each([
        ['Asia/Tokyo', failedWith({ age: '5h' })],
        [
          undefined,
          {
            state: 'error',
            message: expect.stringContaining('freshness.timezone'),
          },
        ],
      ])(
        'reads a column of Tokyo time with the zone %s',
        async (timezone, expected) => {
          const freshness = { column: 'Loaded at', within: '3h', timezone };
          const judge = await watch({ table: 'order', freshness });
          expect(
            await judge([{ 'Loaded at': '2027-03-03 09:00:00' }]),
          ).toMatchObject(expected);
        },
      );

      it('catches a day with no rows, at half volume, and doubled', async () => {
        const judge = await watch({
          table: 'order',
          volume: { column: 'day' },
        });
        const day = '2027-03-02';
        const withYesterday = count => [
          ...weekdaysUntil('03-01'),
          ...many(count, { day }),
        ];
        for (const [rows, share] of [
          [0, '0%'],
          [5, '50%'],
          [20, '200%'],
        ]) {
          expect(await judge(withYesterday(rows))).toMatchObject(
            failedWith({ day, rows, usual_rows: 10, share }),
          );
        }
        expect(await judge(withYesterday(6))).toMatchObject(passed);
      });

      it('raises nothing for a quiet weekend', async () => {
        const judge = await watch(
          { table: 'order', volume: { column: 'day' } },
          '03-08 05:00',
        );
        const rows = weekdaysUntil('03-07');
        expect(await judge(rows)).toMatchObject(passed);
        expect((await judge([...rows, { day: '2027-03-07' }])).state).toBe(
          'pending',
        );
      });

      it('counts yesterday in its own zone', async () => {
        const volume = { column: 'instant', weeks: 1, timezone: 'Asia/Tokyo' };
        const judge = await watch({ table: 'order', volume });
        const withYesterday = instant => [
          { instant: '2027-02-23 00:00:00' },
          { instant },
        ];
        expect((await judge(withYesterday('2027-03-01 15:00:00'))).state).toBe(
          'passed',
        );
        expect((await judge(withYesterday('2027-03-02 15:00:00'))).state).toBe(
          'failed',
        );
      });

      it('catches a join that doubles rows, and keeps the first 20 of them', async () => {
        const judge = await watch({
          table: 'order',
          grain: ['id', 'group'],
          where: 'id > 0 or id is null -- not the test order',
        });
        const rows = many(31, { group: 'a' });
        const result = await judge([...rows, ...rows, rows[7]]);
        expect(result).toMatchObject({ state: 'failed', totalRows: 30 });
        expect(result.rows).toHaveLength(20);
        expect(result.rows[0]).toEqual({ id: 7, group: 'a', occurrences: 3 });
        expect(result.sql).toEqual([expect.stringContaining(`from ${order}`)]);
        expect(await judge([...rows, rows[0]])).toMatchObject(passed);
      });

      it('catches a new value that maps to nothing', async () => {
        const odd = "n\\a' or ''='";
        const unknown = {
          column: 'group',
          values: ['Unknown', odd],
          max: '2%',
        };
        const judge = await watch({ table: 'order', unknown });
        const known = many(97, { group: 'retail' });
        const strays = [{ id: 1, group: null }, { group: odd }, { group: odd }];
        expect(await judge([...known, ...strays])).toMatchObject(
          failedWith(
            { value: null, rows: 1, share: '1%' },
            { value: odd, rows: 2, share: '2%' },
          ),
        );
        expect(
          await judge([...known, known[0], ...strays.slice(1)]),
        ).toMatchObject(passed);
      });

      it('catches two systems that disagree by 2% on a day, or lack a day', async () => {
        const totals = table =>
          `select day, sum(amount) as total from ${table} group by day`;
        const judge = await watch({
          reconcile: {
            sql: totals(order),
            against: { sql: totals('"order"'), source: 'ledger' },
            by: 'day',
          },
        });
        const days = (...amounts) =>
          amounts.flatMap((amount, n) =>
            amount ? { day: `2027-03-0${n + 1}`, amount } : [],
          );
        await ledger.load(days('100.00', '9.00', '100.00'));

        expect(await judge(days('100.00', '9.00', '102.00'))).toMatchObject(
          failedWith({
            day: '2027-03-03',
            total: '102.00',
            total_against: '100.00',
            mismatch: 'differs',
          }),
        );
        expect(
          await judge(days('100.00', null, '100.00', '1.00')),
        ).toMatchObject(
          failedWith(
            { day: '2027-03-02', total: null, mismatch: 'only in against' },
            {
              day: '2027-03-04',
              total_against: null,
              mismatch: 'missing from against',
            },
          ),
        );
        expect((await judge([])).totalRows).toBe(3);
        expect(await judge(days('99.00', '9.00', '100.50'))).toMatchObject(
          passed,
        );
      });

      it('catches a queue that is too deep, and takes no NULL for a pass', async () => {
        const threshold = {
          sql: `select sum(amount) as depth from ${order}`,
          max: 9,
        };
        const judge = await watch({ threshold });
        expect(await judge(many(10, { amount: '1.00' }))).toMatchObject(
          failedWith({ depth: '10.00' }),
        );
        expect(await judge([])).toMatchObject({
          state: 'error',
          message: 'Check "c" could not be judged. Its value is NULL.',
        });
        expect(await judge(many(9, { amount: '1.00' }))).toMatchObject(passed);
      });

      it('reads a real row back', async () => {
        const judge = await watch({
          exists: `select 1 from ${order} where id = 1`,
        });
        expect((await judge(many(1, {}))).state).toBe('failed');
        expect(await judge(many(2, {}))).toMatchObject(passed);
      });

      it('takes hand-written SQL as it is pasted', async () => {
        const late = 'day < current_date';
        const count = order.includes('`')
          ? `count(case when ${late} then 1 end)`
          : `count(*) filter (where ${late})`;
        const judge = await watch({
          sql: `-- Orders that are overdue
            with open_orders as (select * from ${order} where amount is null)
            select ${count} as overdue from open_orders
            having ${count} > 0; -- must be empty\n`,
        });
        expect(await judge(many(2, { day: '2001-01-01' }))).toMatchObject(
          failedWith({ overdue: 2 }),
        );
        expect(await judge(many(2, { day: '2999-01-01' }))).toMatchObject(
          passed,
        );
      });

      it.each([
        [
          { table: 'order', grain: 'gone' },
          /is missing from source "warehouse"/,
        ],
        [
          { table: 'order', volume: { column: 'id' } },
          /type bigint|ended in an error/,
        ],
        [
          { table: 'order', freshness: { column: 'group', within: '1d' } },
          /type text/,
        ],
        [{ threshold: { sql: 'select 1 as a, 2 as b', min: 0 } }, /one value/],
        [
          { threshold: { sql: "select '10' as a", max: 9 } },
          /must be a number/,
        ],
        [{ sql: 'selct 1' }, /ended in an error/],
      ])('is an error, naming the cause, for %j', async (check, cause) => {
        const judge = await watch(check);
        const { state, message } = await judge(
          many(1, { group: '2027-03-03' }),
        );
        expect(state).toBe('error');
        expect(message).toMatch(/^Check "c" could not be judged\. /);
        expect(message).toMatch(cause);
      });
    },
    'SQLITE_3',
  );
});
