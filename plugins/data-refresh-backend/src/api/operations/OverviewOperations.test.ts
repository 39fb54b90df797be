import { BROKEN, sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import {
  describePortal,
  eventually,
  FILES,
} from '../../__testUtils__/TestPortal';
import { iso } from '../../__testUtils__/times';

describePortal('across dashboards', createPortal => {
  it('a pushed job that has failed is expected at its slots, and is not retried', async () => {
    const portal = await createPortal();
    portal.declare('load', {
      source: 'push',
      datasets: undefined,
      schedule: { times: '09:00, 10:00' },
    });
    const { api } = await portal.start();
    await api.report('load', { id: 1, status: 'failed' });

    expect(await api.dashboard('load')).toMatchObject({
      nextRunAt: iso('01-04 09:00'),
      nextRunIsRetry: false,
    });
    expect((await api.ok('get', '/timeline')).items).toMatchObject([
      { slots: [iso('01-04 09:00'), iso('01-04 10:00')] },
    ]);
  });

  it('the timeline has upstream above downstream, with past runs and coming slots', async () => {
    const portal = await createPortal();
    portal.declare(
      'a-report',
      { schedule: { times: '09:00, 20:00' } },
      { dependsOn: ['z-load'] },
    );
    portal.declare('m-other', { schedule: { every: '1m' } });
    portal.declare('z-load', { schedule: { every: '4h' }, ...BROKEN });
    const { api, live, work } = await portal.start();
    await work();
    await live('3m');

    const { items } = await api.ok('get', '/timeline');
    expect(items).toMatchObject([
      {
        title: 'z-load',
        bars: [{ status: 'failed', runs: 2 }],
        slots: [iso('01-04 08:06')],
      },
      {
        title: 'a-report',
        upstreams: ['resource:default/z-load'],
        bars: [],
        slots: [iso('01-04 09:00')],
      },
      {
        title: 'm-other',
        bars: [
          {
            status: 'succeeded',
            runs: 4,
            from: iso('01-04 08:00'),
            to: iso('01-04 08:03'),
          },
        ],
      },
    ]);
    expect(items[2].slots).toHaveLength(36);
    expect(
      (await api.ok('get', '/timeline?limit=2&cursor=2')).items,
    ).toHaveLength(1);
    portal.pass('25h');
    expect((await api.ok('get', '/timeline?search=other')).items).toMatchObject(
      [{ bars: [] }],
    );
  });

  it('the activity feed says who did what, and totals the rows moved', async () => {
    const portal = await createPortal();
    portal.declare('arr', sql('from range(5)'));
    const config = { admins: 'platform', plans: { team: { owners: 'sales' } } };
    const { api, run, settle, syncCatalog } = await portal.start(config);
    await run('arr');
    await run('arr');
    await api.data('arr', 'limit=2');
    await api.send('get', `${pathOf('arr')}/data/main?format=csv`);
    await api.ok('patch', `${pathOf('arr')}/settings`, { state: 'paused' });
    expect((await api.dashboard('arr')).totals.rows).toBe(10);
    expect((await api.ok('get', '/activity')).totals.rows).toBe(10);

    portal.pass('1h');
    portal.declare('arr', BROKEN);
    await syncCatalog();
    await run('arr');
    await api
      .as('platform')
      .ok('put', '/plans/team/suspension', { reason: 'Unpaid' });
    portal.entities.delete('arr');
    await syncCatalog();
    portal.pass('15m');
    await settle();
    portal.pass('1m');
    await settle();

    const texts = async (query = '', client = api) =>
      (await client.ok('get', `/activity?${query}`)).items
        .map(each => each.text)
        .reverse();
    expect(await texts(`until=${iso('01-04 08:30')}`)).toEqual([
      'Added from the catalog.',
      'Started run 1.',
      'Started run 2.',
      'Exported "main" of run 2 as csv.',
      'Changed the state to paused.',
    ]);
    expect(
      await texts(`kind=dashboard,alert&since=${iso('01-04 08:30')}`),
    ).toEqual([
      'Changed in the catalog.',
      'Removed from the catalog.',
      'News of its removal was sent to group:default/finance.',
    ]);
    expect(await texts('status=failed')).toEqual([
      expect.stringMatching(/^Run 3 failed/),
    ]);
    expect(await texts('kind=plan')).toEqual([]);
    expect(await texts('kind=plan', api.as('sales'))).toHaveLength(2);
  });

  it('sources show their last outcome, and admins can test them', async () => {
    const portal = await createPortal();
    portal.declare('good');
    portal.declare('bad', BROKEN);
    const sources = {
      files: { ...FILES, region: 'eu' },
      unused: { ...FILES, tables: { orders: 'gone.csv' } },
    };
    const { api, run, runner } = await portal.start({
      admins: 'platform',
      sources,
    });
    await run('good');
    await run('bad');
    await runner.tick();

    expect((await api.ok('get', '/sources')).items).toMatchObject([
      {
        name: 'files',
        region: 'eu',
        dashboards: 2,
        failing: 1,
        lastOutcome: { title: 'bad', failure: { class: 'schema_drift' } },
      },
    ]);
    const admin = api.as('platform');
    expect((await admin.ok('get', '/sources')).items).toHaveLength(2);
    expect(await admin.ok('post', '/sources/unused/test')).toMatchObject({
      ok: false,
      failure: { detail: expect.stringContaining('gone.csv') },
    });
    expect((await admin.ok('get', '/runners')).items).toMatchObject([
      { gateway: null, alive: true, maxParallel: 2 },
    ]);
    for (const [method, url] of [
      ['post', '/sources/files/test'],
      ['get', '/runners'],
    ]) {
      expect((await api.send(method, url)).status).toBe(403);
    }
  });

  it("a run's progress is there for any replica, and a signal names nothing", async () => {
    const portal = await createPortal();
    portal.declare('arr');
    const [holder, other] = [await portal.start(), await portal.start()];
    holder.gate.hold();
    await holder.api.runNow('arr');
    const [{ request }] = await eventually(
      () => holder.gate.held.length && holder.gate.held,
    );
    for (const [wait, rows] of [
      ['1s', 10],
      ['50s', 20],
      ['100ms', 25],
      ['15s', 25],
      ['5s', 40],
    ]) {
      portal.pass(wait);
      request.onProgress({
        type: 'stream',
        dataset: 'main',
        rows,
        done: false,
      });
    }
    await holder.runner.tick();

    const { activeRun } = await other.api.dashboard('arr');
    expect(activeRun).toMatchObject({
      rows: 40,
      counting: 'read',
      samples: [{ rows: 25 }, { rows: 40 }],
    });
    expect(portal.signals[0]).toEqual({
      recipients: { type: 'broadcast' },
      channel: 'data-refresh',
      message: { type: 'changed' },
    });
  });
});
