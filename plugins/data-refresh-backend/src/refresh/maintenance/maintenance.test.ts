import { mockServices } from '@backstage/backend-test-utils';
import { BROKEN } from '../../__testUtils__/entities';
import { describePortal, eventually } from '../../__testUtils__/TestPortal';
import { iso } from '../../__testUtils__/times';
import { ON_WAREHOUSE, withWarehouse } from '../../__testUtils__/withWarehouse';
import { readSettings } from '../../platform/config/readSettings';

const EVERY_5M = { ...ON_WAREHOUSE, schedule: { every: '5m' } };
const PUSHED = { source: 'push', datasets: undefined };
const DOWN = 'connection_unreachable';
const OUTAGE = expect.stringMatching(/^alert, .*(failing|warehouse)/);

describePortal('maintenance', createPortal => {
  async function setUp(dashboards = [['arr', EVERY_5M]], config = {}) {
    const world = await withWarehouse(await createPortal(), dashboards, config);
    const post = (body, user = 'finance') =>
      world.api.as(user).send('post', '/maintenance', {
        body: { until: iso('01-04 09:00'), reason: 'Upgrade', ...body },
      });
    return {
      ...world,
      post,
      async plan(body = {}, user = 'finance') {
        const reply = await post({ sources: ['warehouse'], ...body }, user);
        expect(reply.status).toBe(201);
        return reply.body;
      },
      list: async (user = 'finance') =>
        (await world.api.as(user).ok('get', '/maintenance')).items,
      async at(time) {
        world.portal.setTime(time);
        await world.settle();
      },
    };
  }

  it('keeps the verdict true, tells nobody, and runs what failed at its end', async () => {
    const { api, at, live, plan, told, warehouse, list } = await setUp();
    expect(await plan({ from: iso('01-03 08:00') })).toMatchObject({
      from: iso('01-04 08:01'),
      active: true,
      dashboards: 1,
    });
    warehouse.fault = DOWN;
    await live('55m', '5m');
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'failing',
      reason: expect.stringMatching(
        /could not be made.* under maintenance until 2027-01-04 09:00 UTC: Upgrade$/,
      ),
      maintenance: { until: iso('01-04 09:00'), reason: 'Upgrade' },
    });
    warehouse.fault = undefined;
    await at('01-04 09:00');
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'up_to_date',
      maintenance: null,
    });
    expect([told(), await api.incidents('arr'), await list()]).toEqual([
      [],
      [],
      [],
    ]);
  });

  it('tells what is still broken once it has run again, with its retries unused', async () => {
    const world = await setUp();
    const { api, gate, portal, told } = world;
    const { id } = await world.plan();
    world.warehouse.fault = DOWN;
    await world.live('50m', '10m');
    await api.ok('delete', `/maintenance/${id}`);
    await world.sweep();
    await world.sweep();
    await world.deliver();
    expect([told(), gate.held]).toEqual([[], []]);
    expect((await api.dashboard('arr')).activeRun.trigger).toBe('retry');
    await world.settle();
    expect(told()).toEqual([OUTAGE]);
    expect(Date.parse((await api.dashboard('arr')).nextRunAt)).toBe(
      portal.now + 60_000,
    );
    expect((await api.send('delete', `/maintenance/${id}`)).status).toBe(404);
  });

  it('gives a run that spans its end another try', async () => {
    const world = await setUp([['arr', { ...BROKEN, alerts: { after: 1 } }]]);
    const { api, gate, portal, told } = world;
    await world.plan({ sources: ['files'], until: iso('01-04 08:02') });
    gate.hold();
    await api.runNow('arr');
    await eventually(() => gate.held.length);
    portal.pass('10s');
    await api.ok('delete', `/maintenance/${(await world.list())[0].id}`);
    gate.release();
    await world.runner.idle();
    await world.settle();
    const runs = await api.runs('arr');
    expect([runs.map(run => run.trigger), told()]).toEqual([
      ['on_demand', 'retry'],
      ['alert, arr: the refresh is failing'],
    ]);
  });

  it('joins windows that overlap or adjoin, and ends only with the last', async () => {
    const { api, at, plan, told, warehouse } = await setUp();
    const first = await plan();
    await plan({ until: iso('01-04 08:30') });
    await plan({ from: iso('01-04 08:30'), until: iso('01-04 10:00') });
    warehouse.fault = DOWN;
    await at('01-04 08:10');
    await api.ok('delete', `/maintenance/${first.id}`);
    for (const time of ['08:11', '08:30', '09:00', '09:59']) {
      await at(`01-04 ${time}`);
      expect((await api.dashboard('arr')).maintenance).toMatchObject({
        from: iso('01-04 08:01'),
        until: iso('01-04 10:00'),
      });
    }
    expect(told()).toEqual([]);
    await at('01-04 10:00');
    expect(told()).toEqual([OUTAGE]);
  });

  it('runs what failed before telling anyone, when the portal was down across the end', async () => {
    const { live, plan, portal, start, told, verdicts, warehouse } =
      await setUp();
    await plan();
    warehouse.fault = DOWN;
    await live('40m', '20m');
    warehouse.fault = undefined;
    portal.setTime('01-05 12:00');
    await (await start()).settle();
    expect([await verdicts(), told()]).toEqual([['up_to_date'], []]);
  });

  it('holds the reminders of an earlier incident until it is over', async () => {
    const { api, at, live, plan, told, warehouse } = await setUp([
      ['arr', { ...EVERY_5M, alerts: { remindEvery: '1h' } }],
    ]);
    warehouse.fault = 'query_error';
    await live('6m', '2m');
    expect(told()).toEqual([OUTAGE]);
    await plan({ until: iso('01-04 11:00') });
    await at('01-04 10:59');
    expect(told()).toEqual([]);
    await at('01-04 11:00');
    expect(told()).toEqual([expect.stringMatching(/^reminder/)]);
    const [{ id }] = await api.incidents('arr');
    expect((await api.ok('get', `/incidents/${id}`)).timeline).toContainEqual(
      expect.objectContaining({
        type: 'maintenance',
        text: expect.stringMatching(/until 2027-01-04 11:00 UTC: Upgrade$/),
      }),
    );
  });

  it('excuses a dependant that is only late, and not one that fails', async () => {
    const hourly = { ...PUSHED, schedule: { every: '10m' } };
    const { api, at, live, plan, told, warehouse } = await setUp([
      ['arr', EVERY_5M],
      ['late', hourly, { dependsOn: ['arr'] }],
      ['later', hourly, { dependsOn: ['late'] }],
      ['own', PUSHED, { dependsOn: ['arr'] }],
    ]);
    await plan();
    warehouse.fault = DOWN;
    await live('50m', '10m');
    await api.report('own', { id: 1, status: 'failed' });
    await at('01-04 08:52');
    expect(await api.dashboard('later')).toMatchObject({
      verdict: 'stale',
      reason: expect.stringMatching(
        /overdue. The upstream "arr" is under maintenance until 2027-01-04 09:00 UTC: Upgrade$/,
      ),
    });
    expect(told()).toEqual(['alert, own: the refresh is failing']);
    warehouse.fault = undefined;
    await at('01-04 09:00');
    expect(told()).toEqual(['alert, late: the data is stale']);
  });

  it('covers a check that reads the source, and runs it again at the end', async () => {
    const check = {
      name: 'none',
      source: 'warehouse',
      sql: 'select 1 as n where false',
      schedule: { times: ['08:58'] },
    };
    const { at, plan, told, verdicts, warehouse } = await setUp([
      ['job', { ...PUSHED, checks: [check] }],
    ]);
    await plan();
    warehouse.fault = DOWN;
    await at('01-04 08:58');
    expect(await verdicts()).toEqual(['check_failed']);
    warehouse.fault = undefined;
    await at('01-04 09:00');
    expect([await verdicts(), told()]).toEqual([['not_scheduled'], []]);
  });

  it("comes to cover new dashboards, but another team's only if an admin made it", async () => {
    const { api, plan, portal, syncCatalog } = await setUp();
    const covered = async name => !!(await api.dashboard(name)).maintenance;
    await plan();
    portal.declare('ours', ON_WAREHOUSE);
    portal.declare('theirs', ON_WAREHOUSE, { owner: 'sales' });
    portal.declare('arr', EVERY_5M, { owner: 'sales' });
    await syncCatalog();
    const names = ['ours', 'theirs', 'arr'];
    expect(await Promise.all(names.map(covered))).toEqual([true, false, false]);
    await plan({}, 'platform');
    portal.declare('new', ON_WAREHOUSE, { owner: 'sales' });
    await syncCatalog();
    expect(await covered('new')).toBe(true);
  });

  it('takes the right to mute all that it covers, and reveals nothing hidden', async () => {
    const { api, list, permissions, plan, portal, post } = await setUp([
      ['arr', ON_WAREHOUSE],
      ['secret', {}, { owner: 'sales' }],
      ['shared', ON_WAREHOUSE, { owner: 'sales' }],
    ]);
    const both = await plan(
      { sources: ['files'], entities: ['secret', 'shared'] },
      'platform',
    );
    const hidden = await plan({ sources: [], entities: ['secret'] }, 'sales');
    permissions.authorizeConditional = async questions =>
      questions.map(() => ({ result: 'CONDITIONAL' }));
    permissions.authorize = async questions =>
      questions.map(({ resourceRef }) => ({
        result: resourceRef?.endsWith('/secret') ? 'DENY' : 'ALLOW',
      }));
    portal.catalog.streamEntities = async function* visible() {
      yield ['arr', 'shared'].map(name => portal.entities.get(name));
    };
    portal.pass('1m');

    expect(await list()).toMatchObject([
      {
        id: both.id,
        entities: ['resource:default/shared'],
        sources: [],
        dashboards: 1,
        canEnd: false,
      },
    ]);
    expect(await list('platform')).toMatchObject([{ id: both.id }]);
    const end = async ({ id }) =>
      (await api.send('delete', `/maintenance/${id}`)).status;
    expect([await end(both), await end(hidden)]).toEqual([403, 404]);
    expect((await post({ entities: ['arr', 'shared'] })).status).toBe(403);
    expect((await post({ entities: ['secret'] })).status).toBe(404);
    const refusals = new Set();
    for (const body of [
      { sources: ['warehouse'] },
      { sources: ['files'] },
      { sources: ['nothing'] },
      { owners: ['sales'] },
      { owners: ['nobody'] },
    ]) {
      const { status, body: reply } = await post(body);
      refusals.add(`${status} ${reply.error.message}`);
    }
    expect([...refusals]).toEqual([expect.stringMatching(/^403 A window/)]);
    expect((await post({ owners: ['finance'] })).body.dashboards).toBe(1);
  });

  it('names what is wrong with a request', async () => {
    const { post } = await setUp([]);
    const sources = ['warehouse'];
    for (const [body, message] of [
      [{}, /entities, sources or owners/],
      [{ sources, reason: ' ' }, /^reason:/],
      [{ sources, until: iso('01-04 08:00') }, /^until: .* after now/],
      [{ sources, from: iso('01-04 09:00') }, /^until: .* after from/],
      [{ sources, until: iso('02-03 08:02') }, /^until: .*30 days/],
      [{ sources, from: '2030-01-01T00:00:00Z' }, /^from: .*year/],
      [{ sources: ['warehous'] }, /^sources: .*"warehouse"/],
      [{ entities: ['a:b/'] }, /^entities:/],
      [{ owners: ['system:x'] }, /^owners/],
    ]) {
      const { status, body: reply } = await post(body, 'platform');
      expect([status, reply.error.message]).toEqual([
        400,
        expect.stringMatching(message),
      ]);
    }
  });

  const WEEKLY = {
    schedule: { days: 'mon', times: '09:30', timezone: 'Europe/Berlin' },
    duration: '1h',
    reason: 'Patching',
    entities: 'arr',
  };

  it('recurs by the config, in its zone, and one turn can be ended', async () => {
    const { api, at, list, start } = await setUp([['arr', PUSHED]], {
      maintenance: { patching: WEEKLY },
    });
    const until = async () => (await api.dashboard('arr')).maintenance?.until;
    expect(await until()).toBeUndefined();
    await at('01-04 08:30');
    expect(await until()).toBe(iso('01-04 09:30'));
    await at('01-04 09:30');
    await at('01-11 08:31');
    expect(await until()).toBe(iso('01-11 09:30'));

    const path = `/maintenance/${(await list())[0].id}`;
    await api.ok('delete', path);
    expect((await api.send('delete', path)).status).toBe(404);
    expect(await until()).toBeUndefined();
    expect(await list()).toMatchObject([{ from: iso('01-18 08:30') }]);

    await at('01-18 08:31');
    expect(await until()).toBe(iso('01-18 09:30'));
    await start({ maintenance: {} });
    expect(await until()).toBeUndefined();
  });

  it.each([
    [{ schedule: { every: '1h' } }, /schedule: Expected times or cron/],
    [{ duration: '31d' }, /duration: Must be at most 30 days/],
    [{ entities: [] }, /patching: Name what it covers/],
  ])('refuses the config %j', (change, message) => {
    const maintenance = { patching: { ...WEEKLY, ...change } };
    const data = { dataRefresh: { maintenance } };
    expect(() => readSettings(mockServices.rootConfig({ data }))).toThrow(
      message,
    );
  });
});
