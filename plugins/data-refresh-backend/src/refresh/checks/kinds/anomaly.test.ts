import { range } from 'lodash';
import { ordersUntil } from '../../../__testUtils__/orders';
import { pathOf } from '../../../__testUtils__/TestClient';
import { describePortal } from '../../../__testUtils__/TestPortal';
import { describeEachWarehouse } from '../../../__testUtils__/warehouses';
import { DAY, HOUR } from '../../../platform/time';
import { judgePeriods } from './anomalyRule';

describe('the rule of anomaly', () => {
  const daily = { measure: 'count(*)', per: 'day', zone: 'UTC', length: DAY };
  const days = (count, value) =>
    range(count).map(day => ({ at: day * DAY, rows: 100, value }));
  const judge = (periods, today, rest = {}) =>
    judgePeriods(periods, {
      ...daily,
      end: today * DAY,
      unlearned: [],
      ...rest,
    });

  it('waits for history', () => {
    expect(judge([], 9).state).toBe('pending');
    expect(judge(days(3, 100), 3).state).toBe('pending');
  });

  it('fails for as long as an outage lasts, and passes at once after it', () => {
    const periods = days(30, 100);
    let unlearned = [];
    const next = today => {
      const finding = judge(periods, today, { unlearned });
      unlearned = finding.chart.unlearned;
      return finding.state;
    };
    expect(range(31, 70, 3).map(next)).toEqual(Array(13).fill('failed'));
    periods.push(...days(73, 100).slice(70));
    expect([71, 72, 73].map(next)).toEqual(['passed', 'passed', 'passed']);
  });

  it('sees an outage that began since it last ran, and takes a weekend for none', () => {
    expect(judge(days(30, 100), 36).state).toBe('failed');
    const weekdays = days(63, 100).filter(({ at }) => (at / DAY) % 7 < 5);
    expect(judge(weekdays, 63).state).toBe('passed');
    expect(judge(weekdays, 64).state).toBe('failed');
  });

  it('judges the rows where a measure has no value without them', () => {
    const measure = 'sum(a) / count(*)';
    expect(judge(days(30, 7), 30, { measure }).state).toBe('passed');
    expect(judge(days(30, 7), 31, { measure })).toMatchObject({
      state: 'failed',
      measured: '0 rows, usually 100.',
    });
  });

  it.each([
    ['2027-03-28T01:00Z', 0],
    ['2027-10-31T01:00Z', 200],
  ])('leaves out the hour at %s, in which clocks change', (hour, value) => {
    const at = Date.parse(hour);
    const periods = range(200).map(ago => ({
      at: at - ago * HOUR,
      rows: 100,
      value: ago === 0 ? value : 100,
    }));
    const hourly = { per: 'hour', length: HOUR, end: at + HOUR };
    const stateIn = zone => judge(periods, 0, { ...hourly, zone }).state;
    expect(['Europe/Lisbon', 'UTC'].map(stateIn)).toEqual(['passed', 'failed']);
  });
});

describeEachWarehouse(warehouse => {
  describePortal(
    'measured checks',
    createPortal => {
      it('name what moved, and chart it for readers alone', async () => {
        const portal = await createPortal();
        portal.setTime('03-03 12:30');
        const table = 'order';
        portal.declare('arr', {
          source: 'warehouse',
          datasets: null,
          checks: [
            { name: 'parts', table, anomaly: { column: 'day', by: 'group' } },
            {
              name: 'sum',
              table,
              where: 'amount > 0',
              anomaly: { column: 'day', measure: 'sum(amount) -- gross' },
            },
            {
              name: 'hours',
              table,
              anomaly: { column: 'instant', per: 'hour' },
            },
            { name: 'dates', table, anomaly: { column: 'day', per: 'hour' } },
            { name: 'volume', table, volume: { column: 'day' } },
            { name: 'threshold', threshold: { sql: 'select 7', max: 9 } },
          ],
        });
        const { api, run } = await portal.start({
          sources: { warehouse: warehouse.source },
        });
        const series = check => `${pathOf('arr')}/checks/series?check=${check}`;
        const pointsOf = async check =>
          (await api.ok('get', series(check))).items[0].points;

        // Today's rows are not judged, since the day is still filling.
        const rows = ordersUntil('03-03', 22)
          .slice(0, -40)
          .map((row, index) => ({
            ...row,
            instant: `2027-03-03 0${index % 10}:15:00`,
          }));
        await warehouse.load(rows);
        await run('arr');
        expect((await api.checks('arr')).map(each => each.state)).toEqual([
          'passed',
          'passed',
          'failed',
          'error',
          'passed',
          'passed',
        ]);

        await warehouse.load(
          rows.filter(row => row.day !== '2027-03-02' || row.group !== 'web'),
        );
        portal.pass('1m');
        await run('arr');
        const [parts] = await api.checks('arr');
        expect(parts).toMatchObject({ state: 'failed', hasSeries: true });
        expect(parts.message).toContain('web: 0 rows, usually 12.');
        expect((await pointsOf('parts')).at(-1)).toMatchObject({
          at: '2027-03-02T00:00:00.000Z',
          value: 0,
          state: 'failed',
        });
        expect((await pointsOf('volume')).at(-1)).toMatchObject({
          value: 36,
          expected: 48,
          narrow: { min: 48 * 0.6, max: 48 * 1.6 },
        });
        expect(await pointsOf('threshold')).toMatchObject(
          Array(2).fill({ value: 7, narrow: { min: null, max: 9 } }),
        );

        const stranger = api.as('stranger');
        const shown = await stranger.checks('arr');
        expect(JSON.stringify(shown)).not.toMatch(/usually|web|It is 7/);
        expect(shown.filter(each => each.hasSeries)).toEqual([]);
        expect((await stranger.send('get', series('parts'))).status).toBe(403);
      });
    },
    'SQLITE_3',
  );
});
