import { BROKEN, sql } from '../__testUtils__/entities';
import { describePortal, eventually } from '../__testUtils__/TestPortal';
import { iso } from '../__testUtils__/times';

const slotsOf = async (api, name) =>
  (await api.runs(name)).map(run => run.slotAt);

describePortal('the sweep', createPortal => {
  it('runs an interval when first seen, and then without drift', async () => {
    const portal = await createPortal();
    portal.declare('arr', { schedule: { every: '15m' } });
    const { api, work } = await portal.start();
    expect((await api.dashboard('arr')).verdict).toBe('awaiting_first_run');

    for (const time of ['08:00:07', '08:14:59', '08:15:40', '08:30:01']) {
      portal.setTime(`01-04 ${time}`);
      await work();
    }
    expect(await slotsOf(api, 'arr')).toEqual(
      ['01-04 08:00', '01-04 08:15', '01-04 08:30'].map(iso),
    );
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'up_to_date',
      nextRunAt: iso('01-04 08:45'),
      lastRun: { number: 3, trigger: 'scheduled', status: 'succeeded' },
    });
  });

  it.each([
    [{ times: '06:00' }, undefined, '01-04 06:01', '01-06 06:01'],
    [{ times: '06:00' }, '1h', '01-04 06:01', '01-05 07:00'],
    [{ times: '6:00', days: 'weekdays' }, null, '01-08 06:01', '01-12 06:00'],
  ])(
    'need not run for %j, grace %s, refreshed %s, to be Stale at %s',
    async (schedule, grace, refreshed, stale) => {
      const portal = await createPortal();
      portal.setTime(refreshed);
      portal.declare('arr', { schedule, grace });
      const { api, run } = await portal.start();
      await run('arr');

      portal.setTime(stale);
      portal.now -= 1;
      expect(await api.names('verdict=up_to_date')).toEqual(['arr']);
      portal.now += 1;
      expect((await api.summary()).attention.items).toMatchObject([
        { name: 'arr', verdict: 'stale', staleAt: iso(stale) },
      ]);
    },
  );

  it('replays nothing after a pause', async () => {
    const portal = await createPortal();
    const schedule = { cron: '*/10 * * * *' };
    portal.setTime('01-04 08:55');
    portal.declare('arr', { schedule });
    const { api, work, syncCatalog } = await portal.start();
    portal.setTime('01-04 09:00');
    await work();

    portal.setTime('01-04 09:05');
    portal.declare('arr', { schedule, state: 'paused' });
    await syncCatalog();
    portal.setTime('01-04 12:05');
    await work();
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'paused',
      needsAttention: false,
      nextRunAt: null,
    });

    portal.declare('arr', { schedule });
    await syncCatalog();
    await work();
    expect((await api.dashboard('arr')).nextRunAt).toBe(iso('01-04 12:10'));
    portal.setTime('01-04 12:10');
    await work();
    expect(await slotsOf(api, 'arr')).toEqual(
      ['01-04 09:00', '01-04 12:10'].map(iso),
    );
  });

  it.each(['live', 'across a restart'])('obeys an edit %s', async how => {
    const portal = await createPortal();
    portal.declare('arr', { schedule: { times: '23:00' } });
    let replica = await portal.start();

    portal.setTime('01-04 08:10');
    portal.declare('arr', { schedule: { cron: '0 * * * *' } });
    if (how === 'live') {
      await replica.syncCatalog();
    } else {
      await replica.stop();
      replica = await portal.start();
    }
    await replica.work();
    portal.setTime('01-04 09:00');
    await replica.work();
    expect(await slotsOf(replica.api, 'arr')).toEqual([iso('01-04 09:00')]);
  });

  it('runs nothing early for being restarted', async () => {
    const portal = await createPortal();
    for (let n = 0; n < 30; n++) {
      portal.declare(`d${n}`, { schedule: { every: '6h' } });
    }
    let replica = await portal.start();
    await replica.work();

    for (const time of ['08:19', '08:20', '08:21', '13:59:59']) {
      await replica.stop();
      portal.setTime(`01-04 ${time}`);
      replica = await portal.start();
      await replica.work();
    }
    const count = async () =>
      (await replica.api.ok('get', '/runs')).items.length;
    expect(await count()).toBe(30);
    portal.setTime('01-04 14:00');
    await replica.sweep();
    expect(await count()).toBe(60);
  });

  it('runs a slot once when two replicas sweep together', async () => {
    const portal = await createPortal();
    portal.declare('ageing', { schedule: { times: '08:30' }, grace: '1m' });
    portal.declare('due', { schedule: { times: '10:00' } });
    const [one, two] = [await portal.start(), await portal.start()];

    portal.setTime('01-04 10:00');
    await Promise.all([one.work(), two.work(), one.work(), two.work()]);
    expect(await one.api.runs('due')).toMatchObject([{ status: 'succeeded' }]);
    expect(await one.api.runs('ageing')).toMatchObject([{ status: 'skipped' }]);
    expect(await two.api.names('verdict=stale')).toEqual(['ageing']);
  });

  it('makes one run of the slots that came during downtime', async () => {
    const portal = await createPortal();
    portal.declare('arr', { schedule: { cron: '*/10 * * * *' } });
    const { api, work } = await portal.start();
    portal.setTime('06-01 12:34');
    await work();
    await work();
    expect(await api.runs('arr')).toMatchObject([
      { slotAt: iso('06-01 12:30'), status: 'succeeded' },
    ]);

    portal.pass('10m');
    await work();
    expect((await api.ok('get', '/activity?kind=run')).items).toMatchObject([
      {
        text: `Run 1 stands for every slot since ${iso('01-04 08:10')}, as none could be started in time.`,
      },
    ]);
  });

  it('records a slot over an hour old as missed, and notices a lost month', async () => {
    const portal = await createPortal();
    portal.setTime('01-31 12:00');
    portal.declare('daily', { schedule: { times: '06:00' } });
    portal.declare('monthly', { schedule: { cron: '0 6 1 * *' } });
    const { api, run, work } = await portal.start();
    await run('daily');
    await run('monthly');

    portal.setTime('02-01 07:00:01');
    await work();
    const missed = { status: 'skipped', failure: { class: 'missed' } };
    expect(await api.dashboard('daily')).toMatchObject({
      verdict: 'up_to_date',
      lastRun: missed,
    });
    expect(await api.dashboard('monthly')).toMatchObject({
      verdict: 'stale',
      reason: expect.stringContaining('was missed'),
      consecutiveFailures: 0,
      lastRun: missed,
    });

    await run('monthly');
    expect((await api.dashboard('monthly')).verdict).toBe('up_to_date');
  });

  it('passes over a slot that comes during a run', async () => {
    const portal = await createPortal();
    portal.declare('arr', { schedule: { every: '10s' } });
    const { api, begin, gate, runner, work } = await portal.start();
    gate.hold();
    await begin();
    portal.pass('10s');
    await begin();
    portal.pass('11s');
    gate.release();
    await runner.idle();
    await work();

    expect(await slotsOf(api, 'arr')).toEqual([iso('01-04 08:00')]);
    expect((await api.dashboard('arr')).nextRunAt).toBe(iso('01-04 08:00:30'));
  });

  it('backs off while a dashboard fails, and retries a new version at once', async () => {
    const portal = await createPortal();
    const schedule = { every: '5m' };
    portal.declare('arr', { schedule, ...BROKEN });
    const { api, work, syncCatalog } = await portal.start();

    for (let minute = 0; minute <= 22; minute++) {
      await work();
      portal.pass('1m');
    }
    expect((await api.runs('arr')).map(r => [r.trigger, r.queuedAt])).toEqual([
      ['scheduled', iso('01-04 08:00')],
      ['retry', iso('01-04 08:01')],
      ['retry', iso('01-04 08:06')],
      ['retry', iso('01-04 08:21')],
    ]);
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'failing',
      consecutiveFailures: 4,
      nextRunAt: iso('01-04 09:21'),
      nextRunIsRetry: true,
    });

    portal.declare('arr', { schedule, ...sql('select 2 as n') });
    await syncCatalog();
    expect((await api.dashboard('arr')).verdict).toBe('failing');
    await work();
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'up_to_date',
      failure: null,
      nextRunAt: iso('01-04 08:25'),
      nextRunIsRetry: false,
      lastRun: { trigger: 'retry', version: 2 },
    });
  });

  it('is not stopped by one bad dashboard', async () => {
    const portal = await createPortal();
    ['a', 'bad', 'c'].forEach(name =>
      portal.declare(name, { schedule: { every: '1h' } }),
    );
    const { api, work } = await portal.start();
    const { id } = await portal.db('dashboards').where({ name: 'bad' }).first();
    await portal
      .db('status')
      .where({ dashboard_id: id })
      .update({ version: null });

    await work();
    expect(await api.names('verdict=up_to_date')).toEqual(['a', 'c']);
    expect(portal.logs).toEqual([expect.stringContaining('Could not queue')]);
  });

  it('never waits for a refresh, and shows its heartbeat', async () => {
    const portal = await createPortal();
    portal.declare('arr', { schedule: { every: '1h' } });
    const { api, begin, gate, sweep } = await portal.start();
    const health = async () => (await api.send('get', '/health')).status;
    expect(await health()).toBe(503);
    expect((await api.summary()).scheduler.lastSweepAt).toBeNull();

    gate.hold();
    await begin();
    await eventually(() => gate.held.length);
    portal.pass('5s');
    await sweep();
    portal.pass('19m');
    expect(await health()).toBe(200);
    portal.pass('1m');
    expect(await health()).toBe(503);
    expect((await api.summary()).scheduler).toEqual({
      lastSweepAt: iso('01-04 08:00:05'),
      delayed: true,
    });
  });
});
