import { BROKEN, sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal, eventually } from '../../__testUtils__/TestPortal';
import { iso } from '../../__testUtils__/times';

const HOURLY = { schedule: { every: '1h' } };
const SUSPENSION = '/plans/team/suspension';

describePortal('a plan', createPortal => {
  async function start(plan, definition = HOURLY) {
    const portal = await createPortal();
    portal.declare('arr', definition);
    portal.declare('free', HOURLY, { owner: 'sales' });
    const config = {
      admins: 'platform',
      plans: { team: { owners: 'finance', ...plan } },
    };
    const replica = await portal.start(config);
    return {
      ...replica,
      portal,
      admin: replica.api.as('platform'),
      verdict: async () => (await replica.api.dashboard('arr')).verdict,
      notices: () =>
        portal.inbox
          .filter(each => each.recipient.endsWith('finance'))
          .map(each => each.title),
    };
  }

  it('lapses after its last day, is neutral meanwhile, and resumes when renewed', async () => {
    const renewUrl = 'https://example.com/plans';
    const { api, live, notices, portal, settle, verdict } = await start({
      until: '2027-01-04',
      renewUrl,
    });
    await settle();
    await live('15h', '1h');
    portal.setTime('01-04 23:59');
    expect(await verdict()).toBe('up_to_date');
    portal.pass('1m');
    expect(await verdict()).toBe('plan_lapsed');

    await live('5h', '1h');
    expect(await api.summary()).toMatchObject({
      counts: { plan_lapsed: 1, up_to_date: 1 },
      attention: { total: 0 },
      lapses: [{ plan: 'team', cause: 'expired', dashboards: 1, renewUrl }],
    });
    expect(await api.dashboard('arr')).toMatchObject({
      consecutiveFailures: 0,
      nextRunAt: null,
      lastRun: { status: 'skipped', failure: { class: 'plan_lapsed' } },
    });
    const refused = await api.send('post', `${pathOf('arr')}/runs`);
    expect([refused.status, refused.body.error.message]).toEqual([
      409,
      expect.stringContaining('ended on 2027-01-04'),
    ]);
    expect((await api.data('arr')).rows).toHaveLength(1);

    const renewed = await portal.start({
      plans: { team: { owners: 'finance', until: '2027-12-31' } },
    });
    await renewed.settle();
    await renewed.live('1h', '1h');
    expect(await verdict()).toBe('up_to_date');
    expect(notices()).toEqual([expect.stringContaining('has lapsed')]);
  });

  it('is suspended and resumed by admins alone', async () => {
    const { admin, api, live, portal, sweep, verdict } = await start({});
    const body = { reason: 'Invoice 17 is unpaid' };
    expect((await api.send('put', SUSPENSION, { body })).status).toBe(403);
    expect((await api.send('get', '/plans')).status).toBe(403);
    expect(
      (await admin.send('put', '/plans/taem/suspension', { body })).status,
    ).toBe(404);

    await sweep();
    await admin.ok('put', SUSPENSION, body);
    portal.pass('1m');
    await admin.ok('put', SUSPENSION, body);
    expect(await api.dashboard('arr')).toMatchObject({
      reason: 'Plan "team" is suspended: Invoice 17 is unpaid',
      lastRun: { status: 'skipped' },
    });
    await live('1m');
    expect(portal.inbox.map(each => each.recipient).sort()).toEqual([
      'group:default/finance',
      'group:default/platform',
    ]);

    expect((await admin.ok('delete', SUSPENSION)).lapse).toBeNull();
    await live('1h', '1h');
    expect(await verdict()).toBe('up_to_date');
  });

  it('retries nothing while lapsed, and starts no dashboard that is new to it', async () => {
    const { admin, api, live, portal, settle, syncCatalog } = await start(
      {},
      { ...HOURLY, ...BROKEN },
    );
    await settle();
    await admin.ok('put', SUSPENSION, { reason: 'Unpaid' });
    portal.declare('new', HOURLY);
    await syncCatalog();
    await live('3m');
    const statuses = async name => [
      ...new Set((await api.runs(name)).map(run => run.status)),
    ];
    expect([await statuses('arr'), await statuses('new')]).toEqual([
      ['failed', 'skipped'],
      ['skipped'],
    ]);
    expect(await api.runs('arr')).toHaveLength(2);
  });

  it('warns at 80% of its run time, lapses at 100%, and resumes with the month', async () => {
    const { admin, api, gate, live, notices, portal, runner, verdict } =
      await start({ limits: { runTimePerMonth: '50s' } }, {});
    await live('1m');
    const spend = async duration => {
      gate.hold();
      await api.runNow('arr');
      await eventually(() => gate.held.length);
      portal.pass(duration);
      gate.release();
      await runner.idle();
      await live('2m');
    };
    await spend('25s');
    expect(notices()).toEqual([]);
    await spend('15s');
    await spend('5s');
    await spend('5s');
    expect(notices()).toEqual([
      expect.stringContaining('80%'),
      expect.stringContaining('has lapsed'),
    ]);
    expect((await admin.ok('get', '/plans')).items).toMatchObject([
      {
        dashboards: 1,
        runTime: { used: 50_000, limit: 50_000 },
        lapse: { cause: 'run_time' },
      },
    ]);

    portal.now = Date.parse(iso('02-01 00:00'));
    await live('1m');
    expect(await verdict()).toBe('not_scheduled');
  });

  it('prunes unserved snapshots before its storage lapses it', async () => {
    const random = rows => sql(`select uuid()::text as id from range(${rows})`);
    const { api, live, portal, run, syncCatalog, verdict } = await start(
      { limits: { storage: '100KB' } },
      random(3000),
    );
    for (let n = 0; n < 3; n++) {
      await run('arr');
      await live('1m');
    }
    expect(await verdict()).toBe('not_scheduled');
    expect((await api.runs('arr')).map(each => each.hasSnapshot)).toEqual([
      false,
      false,
      true,
    ]);

    portal.declare('arr', random(10_000));
    await syncCatalog();
    await run('arr');
    await live('1m');
    expect((await api.dashboard('arr')).lapse.cause).toBe('storage');
    expect((await api.data('arr', 'limit=0')).totalRows).toBe(10_000);
  });

  it('shows nowhere once it has left the config', async () => {
    const { admin, portal, settle, verdict } = await start({});
    await admin.ok('put', SUSPENSION, { reason: 'Unpaid' });
    await settle();
    const { api, sweep } = await portal.start({}, { sync: false });
    await sweep();
    expect(await verdict()).toBe('awaiting_first_run');
    expect((await api.summary()).lapses).toEqual([]);
  });
});
