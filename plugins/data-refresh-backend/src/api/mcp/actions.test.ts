import { mockCredentials } from '@backstage/backend-test-utils';
import { actionsRegistryServiceMock } from '@backstage/backend-test-utils/alpha';
import { AuthorizeResult } from '@backstage/plugin-permission-common';
import { BROKEN } from '../../__testUtils__/entities';
import { describePortal } from '../../__testUtils__/TestPortal';

const user = name => mockCredentials.user(`user:default/${name}`);

describePortal('the MCP actions', createPortal => {
  async function start() {
    const portal = await createPortal();
    portal.declare('sales', {
      checks: [{ name: 'not-empty', rows: { min: 1 } }],
    });
    portal.declare('sales-eu', BROKEN, {
      metadata: { title: 'European sales' },
    });
    portal.declare('sales-pay', BROKEN, { metadata: { title: 'P/L' } });
    const replica = await portal.start();
    const registry = actionsRegistryServiceMock();
    replica.registerActions(registry);

    const call = async (name, input, credentials = user('finance')) =>
      (await registry.invoke({ id: `test:${name}`, input, credentials }))
        .output;

    /** From here on, the policy hides one dashboard from users. */
    function hide(name) {
      portal.entities.delete(name);
      portal.pass('11s');
      jest
        .spyOn(replica.permissions, 'authorizeConditional')
        .mockImplementation(async queries =>
          queries.map(({ permission }) =>
            permission.name === 'catalog.entity.read'
              ? { result: AuthorizeResult.CONDITIONAL, conditions: {} }
              : { result: AuthorizeResult.ALLOW },
          ),
        );
    }
    return { portal, replica, registry, call, hide };
  }

  it('marks those that only read as read-only, and those start nothing', async () => {
    const { replica, registry, call } = await start();
    const { actions } = await registry.list();
    const readOnly = actions.filter(({ attributes }) => attributes.readOnly);
    expect(readOnly.map(({ name }) => name)).toEqual([
      'get-refresh-status',
      'list-refresh-problems',
      'diagnose-dashboard',
      'list-incidents',
      'get-incident',
    ]);

    for (const { name } of readOnly.slice(0, -1)) {
      await call(name, { dashboard: 'sales' });
    }
    expect(await replica.api.runs('sales')).toEqual([]);
  });

  it('runs a dashboard, and then gives its status', async () => {
    const { portal, replica, call } = await start();
    const { id } = await call('run-refresh', { dashboard: 'sales' });
    await replica.runner.idle();

    expect(
      await call('get-refresh-status', { dashboard: 'sales' }),
    ).toMatchObject({
      entityRef: 'resource:default/sales',
      schedule: 'manual',
      consecutiveFailures: 0,
      checks: [{ name: 'not-empty', state: 'passed' }],
      recentRuns: [{ id, status: 'succeeded', rows: 1 }],
    });
    expect(portal.audits).toContainEqual(
      expect.objectContaining({
        actionType: 'start',
        caller: 'user:default/finance',
      }),
    );
  });

  it('finds a dashboard by ref, name, title or part of one', async () => {
    const { call } = await start();
    for (const [dashboard, name] of [
      ['Resource:default/sales', 'sales'],
      ['default/sales-eu', 'sales-eu'],
      [' SALES ', 'sales'],
      ['european', 'sales-eu'],
      ['P/L', 'sales-pay'],
    ]) {
      const { entityRef, causes } = await call('diagnose-dashboard', {
        dashboard,
      });
      expect(entityRef).toBe(`resource:default/${name}`);
      expect(causes).toHaveLength(4);
    }
  });

  it('runs nothing on part of a name, nor for someone with no role', async () => {
    const { replica, call } = await start();
    await expect(
      call('run-refresh', { dashboard: 'european' }),
    ).rejects.toThrow('resource:default/sales-eu (European sales)');
    await expect(
      call('run-refresh', { dashboard: 'sales-eu' }, user('legal')),
    ).rejects.toMatchObject({ name: 'NotAllowedError' });
    await expect(
      call('run-refresh', { dashboard: 'sales-eu' }, mockCredentials.none()),
    ).rejects.toMatchObject({ name: 'AuthenticationError' });
    expect(await replica.api.runs('sales-eu')).toEqual([]);
  });

  it("keeps the engine's message from those who may not read the data", async () => {
    const { replica, call } = await start();
    await replica.run('sales-eu');
    for (const name of ['get-refresh-status', 'list-refresh-problems']) {
      const shownTo = async who =>
        JSON.stringify(await call(name, { dashboard: 'sales-eu' }, user(who)));
      expect(await shownTo('finance')).toContain('no_such_column');
      expect(await shownTo('legal')).not.toContain('no_such_column');
    }
  });

  it('narrows the problems by type, project and tag', async () => {
    const { replica, call } = await start();
    await replica.run('sales-eu');
    const totals = [];
    for (const filter of [
      { type: ['dashboard'] },
      { type: ['table'] },
      { project: ['shop'] },
      { tag: ['gold'] },
    ]) {
      totals.push((await call('list-refresh-problems', filter)).total);
    }
    expect(totals).toEqual([1, 0, 0, 0]);
  });

  it('leaves a hidden dashboard out of problems and candidates', async () => {
    const { replica, call, hide } = await start();
    await replica.run('sales-eu');
    await replica.run('sales-pay');
    expect(await call('list-refresh-problems', {})).toMatchObject({ total: 2 });

    hide('sales-pay');
    expect(await call('list-refresh-problems', {})).toMatchObject({
      total: 1,
      items: [{ entityRef: 'resource:default/sales-eu', verdict: 'failing' }],
    });
    await expect(
      call('get-refresh-status', { dashboard: 'sal' }),
    ).rejects.toThrow(
      'you mean: resource:default/sales-eu (European sales), resource:default/sales (sales).',
    );
    for (const name of [
      'get-refresh-status',
      'diagnose-dashboard',
      'run-refresh',
    ]) {
      for (const dashboard of ['sales-pay', 'resource:default/sales-pay']) {
        await expect(call(name, { dashboard })).rejects.toMatchObject({
          name: 'NotFoundError',
        });
      }
    }
  });
});
