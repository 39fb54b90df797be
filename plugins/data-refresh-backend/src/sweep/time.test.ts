import { BROKEN } from '../__testUtils__/entities';
import { FakeDbt } from '../__testUtils__/FakeDbt';
import { startDbtPortal } from '../__testUtils__/postArtifacts';
import { describePortal, eventually } from '../__testUtils__/TestPortal';
import { iso } from '../__testUtils__/times';

const PUSHED = { source: 'push', datasets: undefined };

describePortal(
  'a clock that runs two hours fast, and is corrected',
  createPortal => {
    async function jump(refresh, whileFast = async _ => {}, unreachable = []) {
      const portal = await createPortal();
      portal.unreachable = new Set(unreachable);
      portal.declare('arr', refresh);
      const replica = await portal.start();
      await replica.settle();
      portal.setTime('01-04 10:00');
      await replica.settle();
      await whileFast({ ...replica, portal });
      portal.setTime('01-04 08:00:14');
      portal.inbox.length = 0;
      return { ...replica, portal };
    }

    it.each([[{ every: '10m' }], [{ cron: '*/10 * * * *' }]])(
      'stalls no schedule: %j',
      async schedule => {
        const { api, live, portal } = await jump({ schedule });
        const before = (await api.runs('arr')).length;
        await live('130m', '10m');
        const runs = await api.runs('arr');
        expect(runs.slice(before).map(run => run.status)).toEqual(
          Array(runs.length - before).fill('succeeded'),
        );
        expect(runs.length - before).toBeGreaterThanOrEqual(12);
        expect(portal.inbox).toEqual([]);
        expect(portal.logs).toEqual([
          expect.stringContaining('Check the clock'),
        ]);
      },
    );

    it('keeps no pushed dashboard green for longer', async () => {
      const { api, live } = await jump(
        { ...PUSHED, schedule: { every: '10m' } },
        fast => fast.api.report('arr', { id: 'a', status: 'succeeded' }),
      );
      await live('1m');
      await live('20m', '10m');
      expect((await api.dashboard('arr')).verdict).toBe('stale');
    });

    it.each([
      ['succeeded', 'failed', 'failing'],
      ['failed', 'succeeded', 'up_to_date'],
    ])(
      'lets no run that %s meanwhile outrank one that has %s since, even before a sweep',
      async (first, second, verdict) => {
        const { api, live } = await jump(
          { ...PUSHED, schedule: { every: '1d' } },
          fast => fast.api.report('arr', { id: 'a', status: first }),
        );
        await api.report('arr', { id: 'b', status: second });
        expect((await api.dashboard('arr')).verdict).toBe(verdict);
        await live('2m');
        expect((await api.dashboard('arr')).verdict).toBe(verdict);
      },
    );

    it('lets no run that began meanwhile outrank a later failure', async () => {
      const { api, live } = await jump(
        { ...PUSHED, schedule: { every: '1d' } },
        fast =>
          fast.api.report('arr', {
            id: 'a',
            status: 'running',
            startedAt: iso('01-04 10:00'),
          }),
      );
      await api.report('arr', { id: 'a', status: 'succeeded' });
      await live('1m');
      await api.report('arr', { id: 'b', status: 'failed' });
      expect((await api.dashboard('arr')).verdict).toBe('failing');
    });

    it.each([
      [
        {},
        { orders: 'error' },
        { orders: 'failing', board: 'upstream_problem' },
      ],
      [
        {},
        { 'test.adds_up': 'fail' },
        { orders: 'check_failed', board: 'upstream_problem' },
      ],
      [{ orders: 'error' }, {}, {}],
    ])(
      "lets no dbt project's build with %j outrank a later one with %j",
      async (first, second, expected) => {
        const portal = await createPortal();
        const dbt = new FakeDbt(portal, {
          orders: {},
          'test.adds_up': { reads: ['orders'] },
          'exposure.board': { reads: ['orders'] },
        });
        const { post, troubles, replica } = await startDbtPortal(portal);
        portal.setTime('01-04 10:00');
        await post(...Object.values(dbt.run(first)));
        portal.setTime('01-04 08:00');
        await replica.settle();
        await post(...Object.values(dbt.run(second)));
        expect(await troubles()).toEqual(expected);
      },
    );

    it('leaves no start in the future on a run that was in flight', async () => {
      const { api, gate, runner, sweep } = await jump({}, async fast => {
        fast.gate.hold();
        await fast.api.runNow('arr');
        await eventually(() => fast.gate.held.length);
      });
      await sweep();
      gate.release();
      await runner.idle();
      const { status, startedAt, finishedAt } = (await api.runs('arr')).at(-1);
      expect([status, startedAt <= finishedAt]).toEqual(['succeeded', true]);
    });

    it('holds up no retry and no message', async () => {
      const { api, live, portal } = await jump(
        { schedule: { cron: '30 9 * * *' }, ...BROKEN, alerts: { after: 1 } },
        undefined,
        ['group:default/finance'],
      );
      const runs = (await api.runs('arr')).length;
      portal.unreachable.clear();
      await live('3m');
      expect((await api.runs('arr')).length).toBe(runs + 1);
      expect((await api.incidents('arr'))[0].deliveries).toMatchObject([
        { state: 'delivered' },
      ]);
      expect(
        (await api.incidents('arr'))[0].openedAt < iso('01-04 08:02'),
      ).toBe(true);
    });
  },
);

describePortal('a slot that a job misses', createPortal => {
  it.each([
    ['0 6 5 * *', '01-05', '02-06'],
    ['0 6 * * mon', '01-04', '01-12'],
  ])('makes %s Stale within a day', async (cron, last, stale) => {
    const portal = await createPortal();
    portal.setTime(`${last} 06:10`);
    portal.declare('job', { ...PUSHED, schedule: { cron } });
    const { api, settle } = await portal.start();
    await api.report('job', { id: 'a', status: 'succeeded' });
    portal.setTime(`${stale} 05:59`);
    await settle();
    expect((await api.dashboard('job')).verdict).toBe('up_to_date');
    portal.pass('1m');
    expect((await api.dashboard('job')).verdict).toBe('stale');
    await settle();
    expect(portal.inbox).toMatchObject([{ title: 'job: the data is stale' }]);
  });
});
