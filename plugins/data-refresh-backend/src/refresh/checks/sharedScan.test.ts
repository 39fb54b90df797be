import { once } from 'node:events';
import { describePortal } from '../../__testUtils__/TestPortal';
import { describeEachWarehouse } from '../../__testUtils__/warehouses';

const table = 'order';
const CHECKS = [
  { name: 'fresh', table, freshness: { column: 'instant', within: '3h' } },
  { name: 'unique', table, grain: ['id'] },
  { name: 'named', table, unknown: { column: 'group', values: ['n/a'] } },
  { name: 'priced', table, unknown: { column: 'amount' } },
];
const GOOD = { instant: '2027-01-04 07:00:00', group: 'web', amount: 1 };

const isShared = ({ datasets: [{ sql }] }) => sql.includes('aggregate_0');

describeEachWarehouse(warehouse => {
  describePortal(
    'checks of one table',
    createPortal => {
      async function start(checks, timeout = '1h') {
        const portal = await createPortal();
        const definition = { source: 'warehouse', datasets: null, timeout };
        portal.declare('arr', { ...definition, checks });
        const { api, gate, run } = await portal.start({
          sources: { warehouse: warehouse.source },
        });
        const refresh = gate.refresh.bind(gate);
        const jobs = jest.spyOn(gate, 'refresh');
        async function judge(rows) {
          await warehouse.load(rows.map(row => ({ ...GOOD, ...row })));
          await run('arr');
          return api.checks('arr');
        }
        const states = async rows => (await judge(rows)).map(c => c.state);
        return { portal, jobs, refresh, judge, states };
      }

      it('share a scan, and each finds only its own fault', async () => {
        const { jobs, judge, states } = await start(CHECKS);
        const [P, F] = ['passed', 'failed'];
        const good = await judge([{ id: 1 }, { id: null }]);
        expect(good.map(({ state }) => state)).toEqual([P, P, P, P]);
        const counting = jobs.mock.calls.filter(([{ datasets }]) =>
          /max\(|count\(case/.test(datasets[0].sql),
        );
        expect(counting).toHaveLength(1);
        expect(good[0].sql).toEqual([expect.stringMatching(/^select max\(/)]);

        for (const [rows, expected] of [
          [[{ id: 1, instant: '2027-01-03 07:00:00' }], [F, P, P, P]],
          [
            [{ id: 1 }, { id: 1, group: 'n/a' }],
            [P, F, F, P],
          ],
          [
            [{ id: null }, { id: null, amount: null }],
            [P, F, P, F],
          ],
        ]) {
          expect(await states(rows)).toEqual(expected);
        }
      });

      it('share none with a check of other rows', async () => {
        const priced = CHECKS[3];
        const { states } = await start([
          { ...priced, name: 'other', where: 'amount is not null' },
          priced,
        ]);
        expect(await states([{ amount: null }, {}])).toEqual([
          'passed',
          'failed',
        ]);
      });

      it('are judged though one of them is broken', async () => {
        const broken = { name: 'broken', table, unknown: { column: 'gone' } };
        const { states } = await start([broken, CHECKS[0], CHECKS[3]]);
        expect(await states([{ amount: null }])).toEqual([
          'error',
          'passed',
          'failed',
        ]);
      });

      it('are judged as of the scan, however long the others take', async () => {
        const { portal, jobs, refresh, states } = await start([
          CHECKS[3],
          CHECKS[0],
        ]);
        jobs.mockImplementation(request =>
          refresh(request).finally(() => portal.pass('30m')),
        );
        const rows = [{ instant: '2027-01-04 05:10:00' }];
        expect(await states(rows)).toEqual(['passed', 'passed']);
      });

      it('run alone when the scan is slow', async () => {
        const { jobs, refresh, states } = await start(
          [CHECKS[0], CHECKS[3]],
          '10s',
        );
        jobs.mockImplementation(async request => {
          if (isShared(request)) {
            await once(request.signal, 'abort');
          }
          return refresh(request);
        });
        expect(await states([{ amount: null }])).toEqual(['passed', 'failed']);
        expect(jobs).toHaveBeenCalledTimes(3);
      });
    },
    'SQLITE_3',
  );
});
