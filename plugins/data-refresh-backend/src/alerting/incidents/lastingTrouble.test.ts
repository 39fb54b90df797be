import { BROKEN, sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { ALLOWED, describePortal } from '../../__testUtils__/TestPortal';
import { AirflowMock, airflowToolType } from '../../__testUtils__/tools';

const HOURLY = { schedule: { every: '1h' } };
const PUSHED = { source: 'push', datasets: undefined };

describePortal('trouble', createPortal => {
  async function start(dashboards, config = {}) {
    const portal = await createPortal();
    dashboards.forEach(each => portal.declare(...each));
    const replica = await portal.start(config);
    await replica.settle();
    let id = 0;
    return {
      ...replica,
      portal,
      /** The messages since the last call. */
      told: () =>
        portal.inbox.splice(0).map(({ type, title }) => `${type}, ${title}`),
      acknowledge: () => replica.api.ok('post', `${pathOf('arr')}/acknowledge`),
      /** Reports a run five minutes on, which fails if there is an error. */
      async ends(error?) {
        portal.pass('5m');
        await replica.api.report('arr', {
          id: ++id,
          status: error ? 'failed' : 'succeeded',
          message: error,
        });
        await replica.settle();
      },
    };
  }
  const FAILS = 'alert, arr: the refresh is failing';

  describe('that returns within the hour that its incident is held', () => {
    async function held() {
      const replica = await start([['arr', PUSHED]]);
      await replica.ends('Disk full at 08:05:00');
      await replica.ends();
      await replica.ends('Disk full at 08:15:00');
      expect(replica.told()).toEqual([
        FAILS,
        'recovery, arr: recovered',
        FAILS,
      ]);
      return replica;
    }

    it.each(['Wrong password', 'Disk full at 08:25:00'])(
      'is told after an acknowledgement, which ends: %s',
      async error => {
        const { acknowledge, api, ends, portal, told } = await held();
        await acknowledge();
        await ends();
        await ends(error);
        expect(portal.inbox[0].lines[1]).toContain('Since 2027-01-04 08:25');
        expect(told()).toEqual([FAILS]);
        expect((await api.incidents('arr'))[0]).toMatchObject({
          acknowledgedAt: null,
          closedAt: null,
        });
        expect(portal.events.at(-1).eventPayload.change).toBe('updated');
      },
    );

    it('is told if it has another cause, and is otherwise left to the reminder', async () => {
      const { ends, live, told } = await held();
      await ends();
      await ends('Disk full at 08:25:00');
      expect(told()).toEqual([]);
      await ends();
      await ends('Wrong password');
      expect(told()).toEqual([FAILS]);
      await live('1d', '1d');
      expect(told()).toEqual([
        'reminder, Still open: arr: the refresh is failing',
      ]);
    });
  });

  it('stays acknowledged while the same job goes on failing', async () => {
    const { acknowledge, ends, live, told } = await start([['arr', PUSHED]]);
    await ends('Line a');
    await acknowledge();
    await ends('Line b');
    await live('2d', '1d');
    expect(told()).toEqual([FAILS]);
  });

  it('is told when it spreads to another part of the job, and not when it recedes', async () => {
    const { acknowledge, api, live, portal } = await start([['arr', PUSHED]]);
    const rounds = [
      ['orders'],
      ['orders'],
      ['orders', 'users'],
      ['users'],
      ['orders', 'users'],
      ['sales'],
    ];
    for (const [id, failed] of rounds.entries()) {
      const streams = ['orders', 'users', 'sales'].map(name => ({
        name,
        state: failed.includes(name) ? 'failed' : 'succeeded',
      }));
      await api.report('arr', { id, status: 'failed', streams });
      await live('10m', '10m');
      await acknowledge();
    }
    expect(
      portal.inbox.map(({ lines }) => lines[0].split(' failed')[0]),
    ).toEqual([
      '"orders"',
      expect.stringMatching(/^"(orders|users)" and "(orders|users)"$/),
      '"sales"',
    ]);
  });

  it('is told when it returns to an incident that another cause has kept open', async () => {
    const checks = [
      { name: 'none', rows: { max: 0 } },
      { name: 'few', rows: { max: 1 } },
    ];
    const withRows = rows => [
      'arr',
      { ...HOURLY, checks, ...sql(`from range(${rows})`) },
    ];
    const { live, portal, syncCatalog, told } = await start([withRows(2)]);
    told();
    for (const rows of [1, 2]) {
      portal.declare(...withRows(rows));
      await syncCatalog();
      await live('2h', '1h');
    }
    expect(told()).toEqual(['alert, arr: check "few" failed']);
  });

  it('is told though an acknowledged failure decides the verdict', async () => {
    const { acknowledge, api, ends, live, told } = await start([
      ['arr', { ...PUSHED, checks: { name: 'recent', maxAge: '3h' } }],
    ]);
    await ends();
    await ends('Disk full');
    await acknowledge();
    await live('3h', '1h');
    expect((await api.dashboard('arr')).verdict).toBe('failing');
    expect(told()).toEqual([FAILS, 'alert, arr: check "recent" failed']);
  });

  it('of a check that goes on during a pause is told, though the last run failed', async () => {
    const { ends, live, told } = await start([
      [
        'arr',
        {
          ...PUSHED,
          state: 'paused',
          checks: { name: 'recent', maxAge: '3h' },
        },
      ],
    ]);
    await ends('Disk full');
    await live('4h', '1h');
    expect(told()).toEqual(['alert, arr: check "recent" failed']);
  });

  describe('of a tool that falls silent', () => {
    let airflow;
    afterEach(() => airflow.close());

    async function watch(status) {
      const portal = await createPortal();
      airflow = await new AirflowMock(3).start();
      airflow.now = () => portal.now;
      portal.toolTypes.push(airflowToolType);
      const target = airflow.addTarget();
      airflow.addRun(target, { status });
      portal.declare('arr', { source: 'tool', datasets: undefined, target });
      const tool = {
        type: 'airflow',
        allowedLocations: ALLOWED,
        ...airflow.settings,
      };
      const { api, live, settle } = await portal.start({ sources: { tool } });
      await settle();
      return {
        acknowledge: () => api.ok('post', `${pathOf('arr')}/acknowledge`),
        /** Resolves to the messages of that time. */
        async answer(answers, duration) {
          portal.inbox.length = 0;
          airflow.outage = answers ? undefined : { status: 503 };
          await live(duration, '5m');
          return portal.inbox.map(({ type, title }) => `${type}, ${title}`);
        },
      };
    }
    const OUTAGE = 'Cannot connect to source "tool"';
    const ENDED = 'closed, Source "tool": this alert has ended for 1 dashboard';

    it('is told behind a failure, and its end does not wait for that failure', async () => {
      const { answer } = await watch('failed');
      expect(await answer(false, '45m')).toEqual([`alert, ${OUTAGE}`]);
      expect(await answer(true, '15m')).toEqual([ENDED]);
    });

    it('is told again when it returns to an acknowledged outage', async () => {
      const { acknowledge, answer } = await watch('succeeded');
      await answer(false, '45m');
      expect(await answer(true, '5m')).toEqual([ENDED]);
      expect(await answer(false, '45m')).toEqual([`alert, ${OUTAGE}`]);
      await acknowledge();
      expect(await answer(true, '5m')).toEqual([]);
      expect(await answer(false, '45m')).toEqual([
        `reminder, Still open: ${OUTAGE}`,
      ]);
    });
  });

  it('is told after 25 hours, however often a person runs it again', async () => {
    const { live, run, told } = await start([['arr', BROKEN]]);
    for (let round = 0; round < 2; round++) {
      await run('arr');
      await live('12h', '1h');
    }
    await run('arr');
    await live('1h', '1h');
    expect(told()).toEqual([]);
    await live('1h', '1h');
    expect(told()).toEqual([FAILS]);
  });

  it('is told after 25 hours, however long an incident upstream stays open', async () => {
    const { api, live, told } = await start([
      ['above', PUSHED],
      [
        'arr',
        { ...PUSHED, ...HOURLY },
        { dependsOn: ['above'], owner: 'sales' },
      ],
    ]);
    await api.report('above', { id: 1, status: 'failed' });
    await live('2h', '1h');
    await api.ok('post', `${pathOf('above')}/acknowledge`);
    await live('24h', '12h');
    expect(told()).toEqual([
      'alert, above: the refresh is failing',
      'notice, arr: affected by an incident',
    ]);
    await live('1h', '1h');
    expect(told()).toEqual(['alert, arr: the data is stale']);
  });

  it('of a paused upstream is told once, and is not hidden by the incident of another upstream', async () => {
    const { api, live, told } = await start([
      ['paused', { ...HOURLY, state: 'paused' }],
      ['other', PUSHED],
      ['arr', {}, { dependsOn: ['paused', 'other'] }],
      ['below', {}, { dependsOn: ['arr'] }],
    ]);
    await api.report('other', { id: 1, status: 'failed' });
    await live('3h', '1h');
    expect(told()).toEqual([
      'alert, other: the refresh is failing',
      'alert, arr: an upstream is in trouble',
    ]);
  });

  it('goes to the owner when the config has dropped the channel of an override', async () => {
    const channels = { chat: { type: 'slack', url: 'http://127.0.0.1:1' } };
    const first = await start([['arr', PUSHED]], { channels });
    await first.api.ok('patch', `${pathOf('arr')}/settings`, {
      alerts: { to: ['channel:chat'] },
    });
    await first.stop();

    const { api, settle } = await first.portal.start();
    await api.report('arr', { id: 1, status: 'failed' });
    await settle();
    expect(first.portal.inbox).toMatchObject([
      {
        recipient: 'group:default/finance',
        lines: expect.arrayContaining([
          expect.stringContaining('none of its own recipients'),
        ]),
      },
    ]);
  });

  it('goes to the admins when its reminders no longer arrive', async () => {
    const { api, ends, live, portal } = await start([['arr', PUSHED]], {
      admins: 'platform',
    });
    await ends('Disk full');
    portal.unreachable.add('group:default/finance');
    await live('1d', '1d');
    await live('6m');
    expect(portal.inbox.map(each => each.recipient)).toEqual([
      'group:default/finance',
      'group:default/platform',
    ]);
    await live('1d', '1d');
    await live('1m');
    expect(await api.incidents('arr')).toMatchObject([{ reachedNobody: true }]);
  });
});
