import { range } from 'lodash';
import { pathOf } from '../../__testUtils__/TestClient';
import {
  ALLOWED,
  describePortal,
  eventually,
} from '../../__testUtils__/TestPortal';
import { at, iso } from '../../__testUtils__/times';
import {
  AirbyteMock,
  airbyteToolType,
  AirflowMock,
  airflowToolType,
  PowerBiMock,
  powerBiToolType,
  TableauMock,
  tableauToolType,
} from '../../__testUtils__/tools';

const TOOLS = {
  powerbi: [powerBiToolType, () => new PowerBiMock()],
  tableau: [tableauToolType, () => new TableauMock()],
  airbyte: [airbyteToolType, () => new AirbyteMock()],
  airflow: [airflowToolType, () => new AirflowMock(3)],
};
const RUN_PAGES = {
  powerbi: /\/groups\/[\w-]+\/datasets\/[\w-]+\/refreshdetails\/[\w-]+$/,
  tableau: /#\/(site\/[^/]+\/)?jobs$/,
  airbyte: /\/workspaces\/[\w-]+\/connections\/[\w-]+\/timeline\?jobId=\d+$/,
  airflow: /\/dags\/[^/]+\/runs\/[^/]+$/,
};
const DAILY = { schedule: { cron: '0 6 * * *' } };

describePortal('watched dashboards', createPortal => {
  let mock;
  afterEach(() => mock.close());

  async function setUp(
    type,
    { count = 1, refresh = {}, prepare = _ => {} } = {},
  ) {
    const portal = await createPortal();
    const [toolType, createMock] = TOOLS[type];
    mock = await createMock().start();
    mock.now = () => portal.now;
    portal.toolTypes.push(toolType);
    const targets = range(count).map(index => {
      const target = mock.addTarget();
      portal.declare(`d${index}`, {
        source: 'tool',
        datasets: undefined,
        target,
        ...refresh,
      });
      prepare(target);
      return target;
    });
    const config = {
      admins: ['group:default/finance'],
      sources: { tool: { type, allowedLocations: ALLOWED, ...mock.settings } },
    };
    const replica = await portal.start(config);
    await replica.settle();
    const { api } = replica;
    // From the list, since opening a dashboard has its tool asked.
    const verdicts = async () =>
      (await api.ok('get', '/dashboards')).items.map(each => each.verdict);
    const statuses = async () => (await api.runs('d0')).map(run => run.status);
    return {
      portal,
      replica,
      api,
      config,
      targets,
      target: targets[0],
      verdicts,
      statuses,
    };
  }
  const goodRun = target =>
    mock.addRun(target, {
      startedAt: at('01-04 06:00'),
      finishedAt: at('01-04 06:05'),
    });

  /** Answers a request that waits for the watcher. */
  async function whileWatching(replica, pending) {
    let reply;
    pending.then(value => (reply = value));
    return eventually(async () => {
      await replica.watch();
      return reply;
    });
  }

  it.each(Object.keys(TOOLS))(
    'imports history from %s, and goes by its schedule',
    async type => {
      const { api, portal, replica, verdicts, statuses } = await setUp(type, {
        prepare(target) {
          mock.setSchedule(target, '06:00');
          mock.addRun(target, {
            status: 'failed',
            startedAt: at('01-03 06:00'),
            finishedAt: at('01-03 06:01'),
          });
          goodRun(target);
        },
      });
      expect(await statuses()).toEqual(['failed', 'succeeded']);
      expect((await api.runs('d0'))[0].url).toMatch(RUN_PAGES[type]);
      expect([await verdicts(), portal.inbox]).toEqual([['up_to_date'], []]);
      portal.setTime('01-06 07:00');
      await replica.watch();
      expect(await verdicts()).toEqual(['stale']);
    },
  );

  it.each(Object.keys(TOOLS))('starts and cancels a run in %s', async type => {
    const { portal, replica, api, target, verdicts, statuses } = await setUp(
      type,
      { refresh: DAILY, prepare: goodRun },
    );
    const run = await api.runNow('d0');
    await replica.settle();
    mock.advance(mock.runsOf(target)[1], 'running');
    await replica.live('10s', '10s');
    expect(await statuses()).toEqual(['succeeded', 'running']);

    await api.cancel(run);
    await replica.live('20s', '10s');
    expect(await statuses()).toEqual(['succeeded', 'cancelled']);
    expect([await verdicts(), portal.inbox]).toEqual([['up_to_date'], []]);
  });

  it('shows an old failure without an alert, and alerts on a new one', async () => {
    const { portal, replica, target, verdicts } = await setUp('airflow', {
      refresh: DAILY,
      prepare: each =>
        mock.addRun(each, {
          status: 'failed',
          startedAt: at('01-04 06:00'),
          finishedAt: at('01-04 06:01'),
        }),
    });
    expect([await verdicts(), portal.inbox]).toEqual([['failing'], []]);
    portal.pass('1m');
    mock.addRun(target, { status: 'failed' });
    await replica.live('15m', '5m');
    expect(portal.inbox).toHaveLength(1);
  });

  it('never takes an earlier run for the one it started', async () => {
    const { replica, api, target, verdicts, statuses } = await setUp(
      'powerbi',
      { refresh: DAILY, prepare: goodRun },
    );
    mock.onTrigger = { hidden: true };
    await api.runNow('d0');
    await replica.live('30s', '10s');
    expect(await statuses()).toEqual(['succeeded', 'queued']);
    mock.advance(mock.runsOf(target)[1], 'running');
    await replica.live('10s', '10s');
    expect(await statuses()).toEqual(['succeeded', 'running']);
    mock.advance(mock.runsOf(target)[1], 'failed');
    await replica.live('10s', '10s');
    expect([await statuses(), await verdicts()]).toEqual([
      ['succeeded', 'failed'],
      ['failing'],
    ]);
  });

  it('signs in once more when the session of three jobs expires, on two replicas', async () => {
    const { portal, replica, config, targets, verdicts } = await setUp(
      'tableau',
      {
        count: 3,
        refresh: DAILY,
        prepare: target => mock.addRun(target, { status: 'running' }),
      },
    );
    const other = await portal.start(config);
    mock.expireTokens();
    targets.forEach(target =>
      mock.advance(mock.runsOf(target)[0], 'succeeded'),
    );
    portal.pass('10s');
    await Promise.all([other.watch(), replica.watch()]);
    expect([await verdicts(), mock.signIns]).toEqual([
      Array(3).fill('up_to_date'),
      2,
    ]);
  });

  it('lists targets on another replica, which takes the watching over', async () => {
    const { portal, replica, config, target, verdicts } = await setUp(
      'tableau',
      { refresh: DAILY, prepare: goodRun },
    );
    const other = await portal.start(config);
    const { items } = await whileWatching(
      replica,
      other.api.ok('get', '/sources/tool/targets'),
    );
    expect(items).toMatchObject([{ declared: true }]);

    mock.addRun(target, { status: 'failed' });
    await other.live('20m', '10s');
    await replica.watch();
    expect([await verdicts(), mock.signIns]).toEqual([['failing'], 2]);
  });

  it("keeps quiet about a person's failed run until the next slot", async () => {
    const { portal, replica, api, target } = await setUp('powerbi', {
      refresh: { schedule: { cron: '0 6 * * tue' } },
      prepare: goodRun,
    });
    await api.runNow('d0');
    await replica.settle();
    mock.advance(mock.runsOf(target)[1], 'failed');
    await replica.live('1m');
    portal.setTime('01-05 05:00');
    await replica.live('58m', '2m');
    expect(portal.inbox).toEqual([]);
    await replica.live('2m');
    expect(portal.inbox).toMatchObject([{ type: 'alert' }]);
  });

  it('makes an error of a rows check when the tool gives no count', async () => {
    const { replica, api } = await setUp('airbyte', {
      refresh: { ...DAILY, checks: [{ name: 'enough', rows: { min: 1 } }] },
      prepare: goodRun,
    });
    await replica.work();
    expect((await api.runs('d0'))[0].rows).toBeNull();
    expect((await api.checks('d0'))[0].state).toBe('error');
  });

  it('starts the runs of its schedule only with trigger', async () => {
    const { portal, replica, targets } = await setUp('airflow', {
      count: 2,
      refresh: DAILY,
    });
    portal.declare('d1', {
      source: 'tool',
      datasets: undefined,
      target: targets[1],
      ...DAILY,
      trigger: true,
    });
    await replica.syncCatalog();
    portal.setTime('01-05 06:00');
    await replica.settle();
    await replica.live('1m', '30s');
    expect(targets.map(target => mock.runsOf(target).length)).toEqual([0, 1]);
  });

  it.each([
    ['starts a run once more', []],
    ['starts no second run if the request had arrived', ['succeeded']],
  ])(
    '%s, when a tool returns that was down at its slot',
    async (_, arrived) => {
      const { portal, replica, target } = await setUp('airflow', {
        refresh: { ...DAILY, trigger: true },
        prepare: goodRun,
      });
      mock.outage = { status: 503 };
      portal.setTime('01-05 06:00');
      await replica.settle();
      await replica.live('1m');
      arrived.forEach(status => mock.addRun(target, { status }));
      mock.outage = undefined;
      await replica.live('2m');
      expect(mock.runsOf(target)).toHaveLength(2);
    },
  );

  it('starts a failed run again at the end of maintenance, and tells nobody if that succeeds', async () => {
    const { api, portal, replica, target, verdicts } = await setUp('airflow', {
      refresh: { ...DAILY, trigger: true },
      prepare: goodRun,
    });
    await api.ok('post', '/maintenance', {
      sources: ['tool'],
      until: iso('01-04 08:20'),
      reason: 'Upgrade',
    });
    portal.pass('1m');
    mock.addRun(target, { status: 'failed' });
    await replica.live('15m', '15m');
    expect(await verdicts()).toEqual(['failing']);
    await replica.live('4m', '4m');
    mock.advance(mock.runsOf(target)[2], 'succeeded');
    await replica.live('1m');
    expect([await verdicts(), portal.inbox]).toEqual([['up_to_date'], []]);
  });

  it('needs attention when the tool switches its schedule off', async () => {
    const { portal, replica, api, target } = await setUp('powerbi', {
      prepare(each) {
        mock.setSchedule(each, '06:00');
        goodRun(each);
      },
    });
    mock.switchOff(target);
    await replica.live('135m', '15m');
    expect(await api.dashboard('d0')).toMatchObject({
      verdict: 'failing',
      needsAttention: true,
      reason: expect.stringContaining('switched'),
    });
    expect(portal.inbox).toHaveLength(1);
  });

  const declareWatched = (portal, name, target, refresh = {}, options = {}) =>
    portal.declare(
      name,
      { source: 'tool', datasets: undefined, target, ...refresh },
      options,
    );
  const checkStatus = (replica, api) =>
    whileWatching(replica, api.ok('post', `${pathOf('d0')}/check-status`));
  const dailyInTool = target => {
    mock.setSchedule(target, '06:00');
    goodRun(target);
  };

  describe("the tool's schedule", () => {
    it.each(Object.keys(TOOLS))(
      'is Failing at Check status once %s has switched it off',
      async type => {
        const { portal, replica, api, target, verdicts } = await setUp(type, {
          prepare: dailyInTool,
        });
        mock.switchOff(target);
        portal.pass('1s');
        expect((await checkStatus(replica, api)).message).toContain('switched');
        expect(await verdicts()).toEqual(['failing']);
      },
    );

    it.each(['airflow', 'airbyte', 'powerbi'])(
      'is read from %s at each idle poll, with one request',
      async type => {
        const { replica, target, verdicts } = await setUp(type, {
          prepare: dailyInTool,
        });
        mock.switchOff(target);
        mock.requests.length = 0;
        await replica.live('15m', '5m');
        expect([await verdicts(), mock.requests.length]).toEqual([
          ['failing'],
          2,
        ]);
      },
    );

    it.each([
      [true, 'failing', 1],
      [false, 'up_to_date', 0],
    ])(
      'may be off while it is paused here, and is read on a resume (still off: %s)',
      async (stillOff, verdict, alerts) => {
        const { portal, replica, target, verdicts } = await setUp('airflow', {
          refresh: { state: 'paused' },
          prepare(each) {
            dailyInTool(each);
            mock.switchOff(each);
          },
        });
        expect(await verdicts()).toEqual(['paused']);
        if (!stillOff) {
          mock.setSchedule(target, '06:00');
        }
        declareWatched(portal, 'd0', target);
        await replica.syncCatalog();
        await replica.settle();
        expect(await verdicts()).toEqual([verdict]);
        expect(portal.inbox).toHaveLength(alerts);
      },
    );

    it('is read again when a run does not come', async () => {
      const { portal, replica, target, verdicts } = await setUp('tableau', {
        prepare: dailyInTool,
      });
      portal.setTime('01-05 05:55');
      await replica.settle();
      mock.switchOff(target);
      await replica.live('20m');
      expect(await verdicts()).toEqual(['failing']);
    });

    const hourly = frequencyDetails => ({
      id: 'hourly',
      frequency: 'Hourly',
      nextRunAt: '2027-01-04T09:00:00Z',
      frequencyDetails,
    });
    const quartz = cronExpression => ({ scheduleType: 'cron', cronExpression });

    it.each([
      [
        'tableau',
        hourly({ intervals: { interval: { hours: '1' } } }),
        '01-04 08:05',
      ],
      [
        'tableau',
        hourly({
          start: '10:00:00',
          end: '14:00:00',
          intervals: { interval: { hours: '1' } },
        }),
        '01-04 10:00',
      ],
      [
        'tableau',
        {
          frequency: 'Monthly',
          nextRunAt: '2027-01-25T09:00:00Z',
          frequencyDetails: {
            start: '09:00:00',
            intervals: { interval: { monthDay: 'Last', weekDay: 'Monday' } },
          },
        },
        '01-25 10:00',
      ],
      ['airbyte', quartz('0 0 7 * * ? CET'), '01-06 06:05'],
      ['airbyte', quartz('0 0 22-2 * * ? UTC'), '01-04 23:00'],
    ])('of %s, %j, gives a deadline', async (type, schedule, staleAt) => {
      const { api } = await setUp(type, {
        refresh: schedule.frequency === 'Monthly' ? { grace: '1h' } : {},
        prepare(target) {
          mock.setSchedule(target, schedule);
          goodRun(target);
        },
      });
      expect(await api.dashboard('d0')).toMatchObject({
        verdict: 'up_to_date',
        staleAt: iso(staleAt),
      });
    });

    it.each([
      ['tableau', hourly(undefined)],
      ['airbyte', quartz('0 0 7 * * ? 2027')],
      ['airbyte', quartz('0 0 25 * * ?')],
      ['airflow', { timetable_summary: '3 events' }],
      [
        'airflow',
        {
          timetable_summary: '0 6 * * *',
          next_dagrun_run_after: '2027-01-05T06:07:00Z',
        },
      ],
      ['powerbi', { days: ['Friday'], times: [] }],
    ])(
      'of %s, %j, is Unknown until a schedule is declared',
      async (type, schedule) => {
        const { portal, replica, api, target, verdicts } = await setUp(type, {
          prepare(each) {
            mock.setSchedule(each, schedule);
            goodRun(each);
          },
        });
        expect(await api.dashboard('d0')).toMatchObject({
          verdict: 'unknown',
          reason: expect.stringContaining('Declare a schedule'),
        });
        await replica.live('30m', '15m');
        expect(portal.inbox).toHaveLength(1);

        declareWatched(portal, 'd0', target, DAILY);
        await replica.syncCatalog();
        expect(await verdicts()).toEqual(['up_to_date']);
      },
    );

    it('is Not scheduled only if the tool has none', async () => {
      const { verdicts } = await setUp('airflow', { prepare: goodRun });
      expect(await verdicts()).toEqual(['not_scheduled']);
    });

    it('keeps to the zone of the next run, also when the clocks go back', async () => {
      const runAt = (target, start, next) => {
        mock.addRun(target, {
          startedAt: at(start),
          finishedAt: at(start) + 1,
        });
        mock.setSchedule(target, {
          timetable_summary: '0 6 * * *',
          next_dagrun_run_after: iso(next),
        });
      };
      const { portal, replica, api, target } = await setUp('airflow', {
        refresh: { grace: '1h' },
        prepare: each => runAt(each, '01-03 11:00', '01-04 11:00'),
      });
      const expectDue = async (next, stale) =>
        expect(await api.dashboard('d0')).toMatchObject({
          verdict: 'up_to_date',
          nextRunAt: iso(next),
          staleAt: iso(stale),
        });
      await expectDue('01-04 11:00', '01-04 12:00');

      runAt(target, '11-06 10:00', '11-07 11:00');
      for (const time of ['11-06 10:15', '11-06 13:00']) {
        portal.setTime(time);
        await replica.settle();
        await expectDue('11-07 11:00', '11-07 12:00');
      }
    });
  });

  describe('a DAG that assets trigger', () => {
    async function setUpConsumer(dependsOn = ['d0']) {
      const test = await setUp('airflow', { refresh: DAILY, prepare: goodRun });
      const consumer = mock.addTarget();
      mock.setSchedule(consumer, { timetable_summary: 'Asset' });
      // The asset was ready before the upstream's run ended.
      mock.addRun(consumer, {
        startedAt: at('01-04 06:02'),
        finishedAt: at('01-04 06:03'),
      });
      const declare = async names => {
        declareWatched(test.portal, 'c', consumer, {}, { dependsOn: names });
        await test.replica.syncCatalog();
      };
      await declare(dependsOn);
      await test.replica.settle();
      const verdict = async () => (await test.api.dashboard('c')).verdict;
      return { ...test, consumer, declare, verdict };
    }

    it('is Stale an hour after an upstream run that it has not followed', async () => {
      const { replica, target, consumer, verdict } = await setUpConsumer();
      await replica.live('2h', '15m');
      expect(await verdict()).toBe('up_to_date');
      mock.addRun(target);
      await replica.live('45m', '15m');
      expect(await verdict()).toBe('up_to_date');
      await replica.live('15m', '15m');
      expect(await verdict()).toBe('stale');
      mock.addRun(consumer);
      await replica.live('15m', '15m');
      expect(await verdict()).toBe('up_to_date');
    });

    it('is Unknown while dependsOn leads to no dashboard', async () => {
      const { api, declare, verdict } = await setUpConsumer([]);
      expect(await api.dashboard('c')).toMatchObject({
        verdict: 'unknown',
        reason: expect.stringContaining('dependsOn'),
      });
      await declare(['d0']);
      expect(await verdict()).toBe('up_to_date');
      await declare([]);
      expect(await verdict()).toBe('unknown');
    });

    it('is Unknown if it waits only for another that waits for it', async () => {
      const { portal, replica, target, verdicts } = await setUpConsumer();
      mock.setSchedule(target, { timetable_summary: 'Asset' });
      declareWatched(portal, 'd0', target, {}, { dependsOn: ['c'] });
      await replica.syncCatalog();
      await replica.live('30m', '15m');
      expect(await verdicts()).toEqual(['unknown', 'unknown']);
    });
  });

  describe('what a run did', () => {
    const task = (name, toolStatus) => ({ name, toolStatus });
    const table = (name, type = 'Full') => ({
      streams: [{ name }],
      fields: { type },
    });
    const FAILED = { status: 'failed' };
    const INCREMENT = { kind: 'increment_extracts' };

    it.each([
      ['airbyte', [{ kind: 'clear' }], 'failing'],
      ['airbyte', [{ kind: 'reset' }, {}], 'up_to_date'],
      ['powerbi', [table('Orders', 'ClearValues')], 'failing'],
      ['powerbi', [FAILED, table('Orders', 'Calculate')], 'failing'],
      ['powerbi', [FAILED, table('Orders', 'Defragment')], 'failing'],
      ['powerbi', [FAILED, table('Dates')], 'failing'],
      ['powerbi', [table('Orders', 'ClearValues'), table('Dates')], 'failing'],
      [
        'powerbi',
        [table('Orders', 'ClearValues'), table('Orders')],
        'up_to_date',
      ],
      ['powerbi', [table('Orders', 'ClearValues'), {}], 'up_to_date'],
      [
        'powerbi',
        [table('Orders/2026', 'ClearValues'), table('Orders/2027')],
        'failing',
      ],
      ['tableau', [FAILED, INCREMENT], 'failing'],
      ['tableau', [FAILED, INCREMENT, {}], 'up_to_date'],
      ['tableau', [{ ...INCREMENT, ...FAILED }, INCREMENT], 'up_to_date'],
      ['tableau', [{ ...INCREMENT, ...FAILED }, {}], 'up_to_date'],
      ['airflow', [{ streams: [task('a', 'failed'), task('b')] }], 'failing'],
      [
        'airflow',
        [
          { streams: [task('a', 'failed'), task('b')] },
          ...Array(3).fill({ streams: [task('a', 'skipped'), task('b')] }),
        ],
        'failing',
      ],
      [
        'airflow',
        [{ streams: [task('a', 'failed')] }, { streams: [task('b')] }],
        'up_to_date',
      ],
      ['airflow', [FAILED, { streams: [task('a', 'skipped')] }], 'failing'],
    ])('in %s, %j, leaves it %s', async (type, runs, verdict) => {
      const { portal, replica, target, verdicts } = await setUp(type, {
        refresh: DAILY,
        prepare: goodRun,
      });
      for (const run of runs) {
        portal.pass('1m');
        mock.addRun(target, run);
      }
      // The second poll sees the runs only in the list.
      await replica.live('30m', '15m');
      expect(await verdicts()).toEqual([verdict]);
    });

    it.each([
      ['powerbi', table('Orders', 'Calculate'), 'stale'],
      ['powerbi', table('Orders'), 'stale'],
      ['powerbi', {}, 'up_to_date'],
      ['tableau', INCREMENT, 'up_to_date'],
      ['airflow', { streams: [task('a', 'skipped')] }, 'stale'],
    ])('in %s, %j, leaves late data %s', async (type, run, verdict) => {
      const { portal, replica, target, verdicts } = await setUp(type, {
        refresh: DAILY,
        prepare: goodRun,
      });
      portal.setTime('01-06 07:00');
      mock.addRun(target, run);
      await replica.live('30m', '15m');
      expect(await verdicts()).toEqual([verdict]);
    });

    it('keeps a dataset fresh that has only ever had enhanced refreshes', async () => {
      const { portal, replica, target, verdicts } = await setUp('powerbi', {
        refresh: DAILY,
        prepare: each => mock.addRun(each, table('Orders')),
      });
      portal.setTime('01-06 09:00');
      mock.addRun(target, table('Orders'));
      await replica.settle();
      expect(await verdicts()).toEqual(['up_to_date']);
    });

    it('is read again when the run has run again between two polls', async () => {
      const { portal, replica, api, target, verdicts } = await setUp(
        'airflow',
        { refresh: DAILY, prepare: goodRun },
      );
      const [run] = mock.runsOf(target);
      for (const [streams, verdict] of [
        [[task('a[0]'), task('a[1]', 'failed')], 'failing'],
        [[task('a[0]'), task('a[1]', 'removed')], 'up_to_date'],
      ]) {
        portal.pass('1m');
        mock.advance(run, 'succeeded', { streams });
        await replica.live('15m', '15m');
        expect(await verdicts()).toEqual([verdict]);
      }

      // Marking a task by hand changes nothing that the list shows.
      run.streams = [task('a[0]', 'failed')];
      await checkStatus(replica, api);
      expect(await verdicts()).toEqual(['failing']);
    });

    it('is no failure if Cancel made Airflow fail its tasks, until it is run again', async () => {
      const { replica, api, target, verdicts } = await setUp('airflow', {
        refresh: DAILY,
        prepare: goodRun,
      });
      mock.onTrigger = { status: 'running', streams: [task('a')] };
      const run = await api.runNow('d0');
      await replica.settle();
      await api.cancel(run);
      await replica.live('30m', '15m');
      expect(mock.runsOf(target)[1].status).toBe('failed');
      expect(await verdicts()).toEqual(['up_to_date']);

      mock.advance(mock.runsOf(target)[1], 'failed', { startedAt: mock.now() });
      await replica.live('15m', '15m');
      expect(await verdicts()).toEqual(['failing']);
    });
  });

  it('turns unknown after 15 minutes of silence, with one alert for the source', async () => {
    const { portal, replica, verdicts, statuses } = await setUp('airflow', {
      count: 4,
      refresh: DAILY,
      prepare: goodRun,
    });
    mock.outage = { status: 503 };
    await replica.live('25m', '5m');
    expect(await verdicts()).toEqual(Array(4).fill('up_to_date'));
    await replica.live('15m', '5m');
    expect(await verdicts()).toEqual(Array(4).fill('unknown'));
    expect([await statuses(), portal.inbox.length]).toEqual([['succeeded'], 1]);

    mock.outage = undefined;
    await replica.live('10m', '5m');
    expect([await verdicts(), portal.inbox.length]).toEqual([
      Array(4).fill('up_to_date'),
      2,
    ]);
  });

  it('turns unknown if nobody asks the tool', async () => {
    const { portal, api, verdicts } = await setUp('airflow', {
      refresh: DAILY,
      prepare: goodRun,
    });
    portal.pass('30m');
    expect(await verdicts()).toEqual(['unknown']);
    expect((await api.summary()).counts.unknown).toBe(1);
  });

  it.each([
    ['answers', undefined, 'up_to_date', 0],
    ['does not', { status: 503 }, 'unknown', 1],
  ])(
    "takes the portal's own downtime for no outage of a tool that then %s",
    async (_, outage, verdict, alerts) => {
      const { portal, replica, verdicts } = await setUp('airflow', {
        refresh: DAILY,
        prepare: goodRun,
      });
      portal.pass('2h');
      await replica.sweep();
      portal.pass('1m');
      await replica.sweep();
      await replica.deliver();
      expect([await verdicts(), portal.inbox]).toEqual([['unknown'], []]);

      mock.outage = outage;
      await replica.live('20m', '5m');
      expect([await verdicts(), portal.inbox.length]).toEqual([
        [verdict],
        alerts,
      ]);
    },
  );

  it('alerts if the portal runs and yet nobody asks the tool', async () => {
    const { portal, replica } = await setUp('airflow', {
      refresh: DAILY,
      prepare: goodRun,
    });
    for (let step = 0; step < 5; step++) {
      portal.pass('10m');
      await replica.sweep();
    }
    await replica.deliver();
    expect(portal.inbox).toMatchObject([{ type: 'alert' }]);
  });

  it('does not reread each run that the tool lists on an idle poll', async () => {
    const { portal, replica } = await setUp('airflow', {
      refresh: DAILY,
      prepare: target => range(15).forEach(() => goodRun(target)),
    });
    await replica.live('15m', '15m');
    const asked = mock.requests.length;
    const queries = [];
    portal.db.on('query', ({ sql }) => queries.push(sql));
    portal.pass('15m');
    await replica.watch();
    expect(mock.requests).toHaveLength(asked + 1);
    expect(
      queries.filter(sql => /\bruns\b/.test(sql)).length,
    ).toBeLessThanOrEqual(3);
  });

  it('keeps a target that the tool does not have to its own dashboard', async () => {
    const { portal, replica, verdicts } = await setUp('airflow', {
      refresh: DAILY,
      prepare: goodRun,
    });
    portal.declare('gone', {
      source: 'tool',
      datasets: undefined,
      target: { dag: 'gone' },
      ...DAILY,
    });
    await replica.syncCatalog();
    await replica.live('20m', '5m');
    expect((await verdicts()).sort()).toEqual(['unknown', 'up_to_date']);
  });

  it.each([429, 503])('obeys Retry-After on a %d', async status => {
    const { portal, replica } = await setUp('powerbi', {
      refresh: DAILY,
      prepare: goodRun,
    });
    mock.script({ status, headers: { 'Retry-After': '600' } });
    portal.pass('15m');
    await replica.watch();
    const sent = mock.requests.length;
    await replica.live('9m');
    expect(mock.requests).toHaveLength(sent);
    await replica.live('6m');
    expect(mock.requests.length).toBeGreaterThan(sent);
  });

  it('ends a pause that began while the clock was a day ahead', async () => {
    const { portal, replica } = await setUp('powerbi', {
      refresh: DAILY,
      prepare: goodRun,
    });
    const rightTime = portal.now;
    mock.script({ status: 429, headers: { 'Retry-After': '600' } });
    portal.pass('1d');
    await replica.watch();
    portal.now = rightTime;
    const sent = mock.requests.length;
    await replica.live('30m', '5m');
    expect(mock.requests.length).toBeGreaterThan(sent);
  });

  it('rests on the runs of its present target alone', async () => {
    const { portal, replica, verdicts } = await setUp('airflow', {
      refresh: DAILY,
      prepare: goodRun,
    });
    portal.declare('d0', {
      source: 'tool',
      datasets: undefined,
      target: mock.addTarget(),
      ...DAILY,
    });
    await replica.syncCatalog();
    await replica.watch();
    expect(await verdicts()).toEqual(['awaiting_first_run']);
  });

  it('checks the status at once, and lists targets', async () => {
    const { portal, replica, api, target } = await setUp('airflow', {
      refresh: DAILY,
    });
    mock.addTarget();
    portal.pass('1m');
    mock.addRun(target, { status: 'failed' });
    expect(
      await whileWatching(
        replica,
        api.ok('post', `${pathOf('d0')}/check-status`),
      ),
    ).toMatchObject({ answered: true, run: { status: 'failed' } });
    const { items } = await whileWatching(
      replica,
      api.ok('get', '/sources/tool/targets'),
    );
    expect(items.map(each => each.declared).sort()).toEqual([false, true]);
  });

  it('spends one request on each of 300 idle dashboards in 15 minutes, and one sign-in', async () => {
    const { replica } = await setUp('powerbi', {
      count: 300,
      refresh: DAILY,
      prepare: goodRun,
    });
    await replica.live('10m');
    const before = mock.requests.length;
    await replica.live('15m');
    expect([mock.requests.length - before, mock.signIns]).toEqual([300, 1]);
  }, 180_000);
});
