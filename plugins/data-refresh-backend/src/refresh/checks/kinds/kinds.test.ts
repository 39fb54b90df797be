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
const weekdaysUntil = (day, rows = 10, days = 42) =>
  range(days)
    .map(ago => new Date(at(`${day} 12:00`) - ago * DAY))
    .filter(date => date.getUTCDay() % 6 !== 0)
    .flatMap(date => many(rows, { day: date.toISOString().slice(0, 10) }));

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
        return async (rows, later?) => {
          await warehouse.load(rows);
          if (later) {
            portal.setTime(`${later} 05:00`);
          }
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
      const measured = row => ({
        state: 'failed',
        rows: [row],
        totalRows: null,
      });

      it('catches a load that stopped, and an empty table', async () => {
        const freshness = { column: 'instant', within: '3h' };
        const judge = await watch({ table: 'order', freshness });
        expect(await judge([{ instant: '2027-03-03 01:30:00' }])).toMatchObject(
          measured({ newest: '2027-03-03T01:30:00Z', age: '3h30m' }),
        );
        expect(await judge([])).toMatchObject(measured({ newest: null }));
        expect(await judge([{ instant: '2027-03-03 02:00:00' }])).toMatchObject(
          passed,
        );
      });

      it.each([
        ['Asia/Tokyo', measured({ age: '5h' })],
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
            measured({ day, rows, usual_rows: 10, share }),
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

      describe('of volume', () => {
        const VOLUME = { table: 'order', volume: { column: 'day' } };

        it.each([
          ['40 days ago', '01-22', '03-03'],
          ['before a quiet weekend', '03-03', '03-08'],
        ])('fails on rows that stopped %s', async (_, last, today) => {
          const judge = await watch(VOLUME, `${today} 05:00`);
          expect(await judge(weekdaysUntil(last))).toMatchObject(
            measured({ rows: 0, usual_rows: 10 }),
          );
        });

        it('fails on a table whose last row is years old', async () => {
          const judge = await watch(VOLUME);
          expect((await judge([{ day: '2020-01-01' }])).state).toBe('failed');
        });

        it('takes no trickle for the baseline, and passes once the rows are back', async () => {
          const judge = await watch(VOLUME);
          const rows = [
            ...weekdaysUntil('01-18', 20),
            ...weekdaysUntil('03-01', 1),
          ];
          const day = '2027-03-02';
          expect((await judge([...rows, { day }])).state).toBe('failed');
          expect(await judge([...rows, ...many(20, { day })])).toMatchObject(
            passed,
          );
        });

        it('holds on to the baseline for as long as the rows are too few', async () => {
          const judge = await watch(VOLUME);
          const halved = [
            ...weekdaysUntil('03-01'),
            ...weekdaysUntil('09-06', 5, 189),
          ];
          for (const today of ['03-03', '04-07', '09-01']) {
            expect(await judge(halved, today)).toMatchObject(
              measured({ rows: 5, usual_rows: 10 }),
            );
          }
          const mended = [...halved, ...weekdaysUntil('09-14', 10, 8)];
          for (const today of ['09-08', '09-15']) {
            expect(await judge(mended, today)).toMatchObject(passed);
          }
        });

        it('raises nothing for a new table, and fails once it is emptied', async () => {
          const judge = await watch(VOLUME);
          expect((await judge([])).state).toBe('pending');
          const rows = [
            { day: '2027-03-03' },
            ...weekdaysUntil('03-17', 10, 14),
          ];
          for (const today of ['03-03', '03-08', '03-11']) {
            expect((await judge(rows, today)).state).toBe('pending');
          }
          expect(await judge(rows, '03-18')).toMatchObject(passed);
          expect((await judge([])).state).toBe('failed');
        });

        it('expects no rows on Sundays because one Sunday had some', async () => {
          const judge = await watch(VOLUME, '03-08 05:00');
          const rows = [...weekdaysUntil('03-07'), { day: '2027-02-28' }];
          expect(await judge(rows)).toMatchObject(passed);
        });
      });

      it.each([
        [
          'Loaded at',
          ['1900-01-01'],
          '1900-01-01 00:00:00',
          '1900-01-01 00:00:01',
        ],
        [
          'Loaded at',
          ['9999-12-31T23:59:59'],
          '9999-12-31 23:59:59',
          '2027-01-01 00:00:00',
        ],
        [
          'instant',
          ['2000-01-01T09:00+09:00'],
          '2000-01-01 00:00:00',
          '2000-01-01 09:00:00',
        ],
        ['day', ['1900-01-01 00:00:00'], '1900-01-01', '1900-01-02'],
        ['amount', ['-1', 'NaN'], '-1.00', '1.00'],
        ['id', ['007'], 7, 8],
        ['group', [0], '0', 'retail'],
      ])(
        'compares %s with %j in its own type',
        async (column, values, odd, fine) => {
          const judge = await watch({
            table: 'order',
            unknown: { column, values },
          });
          const rows = [odd, odd, fine].map(value => ({
            id: 1,
            [column]: value,
          }));
          expect(await judge(rows)).toMatchObject({
            state: 'failed',
            totalRows: 2,
          });
        },
      );

      it('counts every unknown row', async () => {
        const judge = await watch({
          table: 'order',
          unknown: { column: 'group', values: 'n/a' },
        });
        const rows = [
          ...many(1600, { group: 'a' }),
          ...many(300, { group: 'n/a' }),
          ...many(100, {}),
        ];
        expect(await judge(rows)).toMatchObject({
          totalRows: 400,
          history: [{ totalRows: 400 }],
        });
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
        expect(result).toMatchObject({ state: 'failed', totalRows: 61 });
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
        expect(await judge([...known, ...strays])).toMatchObject({
          state: 'failed',
          totalRows: 3,
          rows: [
            { value: null, rows: 1, share: '1%' },
            { value: odd, rows: 2, share: '2%' },
          ],
        });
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
          measured({ depth: '10.00' }),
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
        ...[
          ['id', 'unknown'],
          ['id', 1.5],
          ['amount', ''],
          ['day', '1900-02-30'],
          ['Loaded at', 0],
        ].map(([column, values]) => [
          { table: 'order', unknown: { column, values: [values] } },
          /cannot hold the value/,
        ]),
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
