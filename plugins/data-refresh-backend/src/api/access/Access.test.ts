import { mockCredentials } from '@backstage/backend-test-utils';
import { BROKEN, sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';

const DATA = `${pathOf('arr')}/data/main`;

describePortal('access with the permission framework off', createPortal => {
  /** A dashboard with data, a warning and a failure that has a detail. */
  async function start(roles = {}) {
    const portal = await createPortal();
    const replica = await portal.start({ admins: 'platform' });
    const redeclare = async (definition, options?) => {
      portal.declare('arr', { ...roles, ...definition }, options);
      await replica.syncCatalog();
    };
    for (const definition of [
      sql('select 1 as n'),
      sql("select 'x' as n"),
      BROKEN,
    ]) {
      await redeclare(definition);
      await replica.run('arr');
    }
    return { ...replica, portal, redeclare };
  }

  it.each([
    ['finance', true, true],
    ['platform', true, true],
    ['support', true, true],
    ['sales', true, false],
    ['marketing', false, false],
  ])('lets %s read data: %s, and run: %s', async (user, readData, run) => {
    const replica = await start({ readers: 'sales', operators: 'support' });
    const api = replica.api.as(user);

    const dashboard = await api.dashboard('arr');
    const [first, warned, failed] = await api.runs('arr');
    expect(dashboard).toMatchObject({
      verdict: 'failing',
      can: { readData, run },
    });
    expect(warned.warnings).toHaveLength(run ? 1 : 0);
    const { attention } = await api.summary();
    for (const { failure } of [dashboard, failed, ...attention.items]) {
      expect('detail' in failure).toBe(readData);
    }
    for (const query of [
      '',
      '?format=csv',
      '?format=parquet',
      `?run=${first.id}`,
    ]) {
      const { status } = await api.send('get', DATA + query);
      expect(status).toBe(readData ? 200 : 403);
    }

    replica.gate.hold();
    const started = await replica.api.runNow('arr');
    const cancel = await api.send('post', `/runs/${started.id}/cancel`);
    expect(cancel.status).toBe(run ? 202 : 403);
    await replica.runner.stop();
    const again = await api.send('post', `${pathOf('arr')}/runs`);
    expect(again.status).toBe(run ? 202 : 403);
  });

  it('lets everyone read when the definition says so', async () => {
    const { api } = await start({ readers: 'everyone' });
    expect((await api.as('marketing').dashboard('arr')).can).toEqual({
      readData: true,
      run: false,
      manage: false,
    });
  });

  it("does not serve another dashboard's run under one's own", async () => {
    const { api, portal, syncCatalog } = await start();
    portal.declare('mine', {}, { owner: 'marketing' });
    await syncCatalog();
    const [{ id }] = await api.runs('arr');
    const url = `${pathOf('mine')}/data/main?run=${id}`;
    expect((await api.as('marketing').send('get', url)).status).toBe(404);
  });

  it('withholds earlier data from another file that names the same owner', async () => {
    const { api, redeclare } = await start();
    const owner = 'finance';
    const readers = 'marketing';
    await redeclare(
      { readers },
      { owner, location: 'url:https://git.example.com/x/a.yaml' },
    );
    const taker = api.as(readers);
    expect((await taker.send('get', DATA)).status).toBe(403);
    const replies = [await taker.dashboard('arr'), await taker.runs('arr')];
    expect(replies[0].served).toBeNull();
    expect(JSON.stringify(replies)).not.toMatch(/no_such_column|changed from/);

    const location = 'url:https://git.example.com/acme/analytics/moved.yaml';
    await redeclare({ readers }, { owner, location });
    expect((await taker.data('arr')).rows).toEqual([{ n: 'x' }]);
  });

  it('refuses a caller who has not signed in', async () => {
    const { api } = await start();
    const anonymous = api.with(mockCredentials.none.header());
    for (const url of ['/summary', '/dashboards', '/runs', DATA]) {
      expect((await anonymous.send('get', url)).status).toBe(401);
    }
  });

  it('tells the auditor who changed or read what, and who was refused', async () => {
    const { api, gate, portal } = await start();
    portal.audits.length = 0;
    gate.hold();
    const run = await api.runNow('arr');
    await api.cancel(run);
    await api.as('marketing').send('get', DATA);

    const caller = 'user:default/finance';
    expect(portal.audits).toMatchObject([
      { eventId: 'run-mutate', actionType: 'start', caller },
      { eventId: 'run-mutate', actionType: 'cancel', caller, runId: run.id },
      { eventId: 'data-fetch', caller: 'user:default/marketing', failed: true },
    ]);
  });
});
