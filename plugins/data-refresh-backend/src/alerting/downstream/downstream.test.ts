import { mockCredentials } from '@backstage/backend-test-utils';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';
import { iso } from '../../__testUtils__/times';

const PUSHED = {
  source: 'push',
  datasets: undefined,
  schedule: { every: '1d' },
};
const LIVE = { source: 'push', datasets: undefined, deadline: 'upstream' };
const followOf = name => `${pathOf(name)}/follow`;

/** A policy that hides every entity from every user. */
function hideAll({ permissions }) {
  jest
    .spyOn(permissions, 'authorizeConditional')
    .mockImplementation(async (queries, { credentials }) =>
      queries.map(() => ({
        result: credentials.principal.type === 'user' ? 'DENY' : 'ALLOW',
      })),
    );
}

describePortal('those downstream of an incident', createPortal => {
  /** `orders` and `users` belong to the data team. Finance has two dashboards on `orders`. */
  async function start(config = {}, declare = (_portal?) => {}) {
    const portal = await createPortal();
    portal.declare('orders', PUSHED, { owner: 'data' });
    portal.declare('users', PUSHED, { owner: 'data' });
    portal.declare('margin', LIVE, { dependsOn: ['orders', 'users'] });
    portal.declare('pack', { ...LIVE, tier: 1 }, { dependsOn: ['orders'] });
    portal.declare('quality', LIVE, { dependsOn: ['orders'], owner: 'data' });
    declare(portal);
    const replica = await portal.start(config);
    const service = replica.api.with(mockCredentials.service.header());
    let id = 0;
    const report = async (name, status) => {
      portal.pass('1s');
      await service.report(name, { id: ++id, status });
      await replica.settle();
    };
    await report('orders', 'succeeded');
    await report('users', 'succeeded');
    const to = name =>
      portal.inbox.filter(({ recipient }) => recipient.endsWith(`/${name}`));
    const wait = time => replica.live(time, time);
    return {
      ...replica,
      replica,
      portal,
      service,
      report,
      to,
      wait,
      types: name => to(name).map(each => each.type),
    };
  }

  it('hear once after 30 minutes, with who has it, and once when it has recovered', async () => {
    const { api, report, to, types, wait } = await start();
    await report('orders', 'failed');
    await wait('29m');
    expect(to('finance')).toEqual([]);
    await api.as('data').ok('post', `${pathOf('orders')}/acknowledge`);
    await wait('1m');
    await report('orders', 'failed');
    await wait('3h');
    await report('orders', 'succeeded');

    expect(to('finance')).toMatchObject([
      {
        type: 'notice',
        title: '2 dashboards of yours: affected by an incident',
        lines: [
          'The data of "pack" (tier 1) and "margin" may be wrong or out of date.',
          '"orders" has been in trouble since 2027-01-04 08:00 UTC. The refresh failed in the tool that runs it. The incident was acknowledged by user:default/data.',
          'You will get one more message, when it is over.',
        ],
      },
      {
        type: 'recovery',
        title: '2 dashboards of yours: recovered',
        key: to('finance')[0].key,
      },
    ]);
    expect(types('data')).toEqual(['alert', 'recovery']);
  });

  it('are told the assignee, and nothing more if the incident was escalated to them', async () => {
    const { api, report, to, types, wait } = await start({}, each => {
      each.declare(
        'orders',
        { ...PUSHED, alerts: { escalate: { after: '10m', to: 'sales' } } },
        { owner: 'data' },
      );
      each.declare('leads', LIVE, { dependsOn: ['orders'], owner: 'sales' });
      each.entities.set('user', {
        apiVersion: 'backstage.io/v1alpha1',
        kind: 'User',
        metadata: { name: 'data', namespace: 'default' },
      });
    });
    await report('orders', 'failed');
    await wait('10m');
    const [{ id }] = await api.incidents('orders');
    await api.as('data').ok('put', `/incidents/${id}/assignee`, {
      assignee: 'user:default/data',
    });
    await wait('20m');
    expect(to('finance')[0].lines[1]).toMatch(
      / is assigned to user:default\/data.$/,
    );
    expect(types('sales')).toEqual(['alert']);
  });

  it('hear nothing of a short incident, or of a second that affects nothing more', async () => {
    const { report, types, wait } = await start();
    await report('users', 'failed');
    await wait('20m');
    await report('users', 'succeeded');
    await wait('2h');
    expect(types('finance')).toEqual([]);

    await report('orders', 'failed');
    await wait('10m');
    await report('users', 'failed');
    await wait('20m');
    await wait('20m');
    await report('orders', 'succeeded');
    expect(types('finance')).toEqual(['notice']);
    await report('users', 'succeeded');
    expect(types('finance')).toEqual(['notice', 'recovery']);
  });

  it('are told of no recovery while their data is still from the trouble, or when the cause is only paused', async () => {
    const { portal, report, syncCatalog, to, wait } = await start({}, each => {
      each.declare('copy', PUSHED, { dependsOn: ['orders'], owner: 'sales' });
      each.declare('people', LIVE, { dependsOn: ['users'], owner: 'hr' });
    });
    await report('orders', 'failed');
    await report('users', 'failed');
    await report('copy', 'succeeded');
    await wait('30m');
    await report('orders', 'succeeded');
    expect(to('sales')[1]).toMatchObject({
      type: 'closed',
      lines: [
        '"copy" still has data that was read during the trouble, until it refreshes again.',
      ],
    });

    portal.declare('users', { ...PUSHED, state: 'paused' }, { owner: 'data' });
    await syncCatalog();
    await wait('1m');
    expect(to('hr')).toContainEqual(
      expect.objectContaining({
        type: 'closed',
        title: 'people: the incident has ended without a recovery',
      }),
    );
  });

  it('wait while the cause is muted, and then while their own dashboard is', async () => {
    const { service, report, types, wait } = await start({}, each =>
      each.declare('leads', LIVE, { dependsOn: ['orders'], owner: 'sales' }),
    );
    const mute = (name, until) =>
      service.ok('put', `${pathOf(name)}/mute`, {
        until: iso(until),
        reason: 'Known',
      });
    await report('orders', 'failed');
    await mute('orders', '01-04 09:00');
    await mute('leads', '01-04 10:00');
    await wait('59m');
    expect(types('finance')).toEqual([]);
    await wait('1m');
    expect([types('finance'), types('sales')]).toEqual([['notice'], []]);
    await wait('1h');
    expect([types('finance'), types('sales')]).toEqual([
      ['notice'],
      ['notice'],
    ]);
  });

  it('wait for the end of maintenance, here or there', async () => {
    const { service, report, types, wait } = await start({}, each =>
      each.declare('leads', LIVE, { dependsOn: ['orders'], owner: 'sales' }),
    );
    const plan = (name, until) =>
      service.ok('post', '/maintenance', {
        from: iso('01-04 08:00'),
        until: iso(until),
        reason: 'Upgrade',
        entities: [`resource:default/${name}`],
      });
    await report('orders', 'failed');
    await plan('orders', '01-04 09:00');
    await plan('leads', '01-04 13:00');
    await wait('59m');
    expect(types('finance')).toEqual([]);
    await wait('1m');
    await wait('2h');
    expect([types('finance'), types('sales')]).toEqual([['notice'], []]);
    await wait('2h');
    await wait('2h');
    expect(types('sales')).toEqual(['notice']);
  });

  it('hear nothing of a check that only warns', async () => {
    const checks = {
      name: 'few',
      rows: { max: 1 },
      severity: 'warn',
      alerts: { to: 'owner' },
    };
    const { service, types, wait } = await start({}, each =>
      each.declare('users', { ...PUSHED, checks }, { owner: 'data' }),
    );
    await service.report('users', {
      id: 'many',
      status: 'succeeded',
      rowsLanded: 5,
    });
    await wait('1m');
    await wait('1h');
    expect(types('data')).toContain('alert');
    expect(types('finance')).toEqual([]);
  });

  it('include followers, unless they hear through a group or have stopped following', async () => {
    const { api, service, report, portal, wait } = await start();
    for (const [user, name] of [
      ['sales', 'pack'],
      ['sales', 'margin'],
      ['legal', 'orders'],
      ['data', 'pack'],
      ['finance', 'pack'],
      ['hr', 'pack'],
    ]) {
      await api.as(user).ok('put', followOf(name));
    }
    await api.as('hr').ok('delete', followOf('pack'));
    expect(await api.as('sales').names('following=true')).toEqual([
      'pack',
      'margin',
    ]);
    expect(await api.as('hr').ok('get', followOf('pack'))).toEqual({
      following: false,
    });
    expect((await service.send('put', followOf('pack'))).status).toBe(403);

    await report('orders', 'failed');
    await wait('30m');
    await wait('1h');
    await api.as('support').ok('put', followOf('pack'));
    await wait('1m');
    expect(
      portal.inbox
        .filter(({ recipient }) => recipient.startsWith('user:'))
        .map(each => `${each.recipient} ${each.title}`)
        .sort(),
    ).toEqual([
      'user:default/legal orders: affected by an incident',
      'user:default/sales 2 dashboards that you follow: affected by an incident',
      'user:default/support pack: affected by an incident',
    ]);
  });

  describe('under a permission policy', () => {
    const POLICY = { nameAffected: 'own' };

    it('an owner is told who has the incident, and not what it is about', async () => {
      const { report, to, wait } = await start(POLICY);
      await report('orders', 'failed');
      await wait('30m');
      expect(to('finance')[0].lines[1]).toMatch(
        /^Something upstream .* is with group:default\/data.$/,
      );
      expect(JSON.stringify(to('finance'))).not.toMatch(/orders|quality/);
    });

    it("the incident's timeline shows who was told, except about hidden dashboards", async () => {
      const { api, permissions, portal, report, wait } = await start(
        POLICY,
        each =>
          each.declare('secret', LIVE, { dependsOn: ['orders'], owner: 'hr' }),
      );
      await api.as('sales').ok('put', followOf('pack'));
      await report('orders', 'failed');
      await wait('30m');
      const [{ id }] = await api.incidents('orders');
      const told = async () =>
        (await api.ok('get', `/incidents/${id}`)).timeline
          .flatMap(({ delivery }) => delivery?.route.split('/')[1] ?? [])
          .sort();
      expect(await told()).toEqual(['data', 'finance', 'hr', 'sales']);

      permissions.authorizeConditional = async questions =>
        questions.map(() => ({ result: 'CONDITIONAL' }));
      portal.entities.delete('secret');
      portal.pass('1m');
      expect(await told()).toEqual(['data', 'finance', 'sales']);
    });

    it('a follower gets nothing once they have lost the right, even if the message was already waiting', async () => {
      const { api, portal, replica, report, to, wait } = await start(POLICY);
      await api.as('sales').ok('put', followOf('pack'));
      await api.as('legal').ok('put', followOf('pack'));
      portal.unreachable.add('user:default/sales');
      await report('orders', 'failed');
      await wait('30m');
      expect(to('legal')).toMatchObject([
        { title: 'pack: affected by an incident' },
      ]);

      hideAll(replica);
      portal.unreachable.clear();
      await wait('1m');
      await report('orders', 'succeeded');
      expect((await api.as('sales').send('put', followOf('pack'))).status).toBe(
        404,
      );
      expect(to('sales')).toEqual([]);
      expect(to('legal')).toHaveLength(1);
    });

    it('a follower whom the policy cannot be asked about gets no name, and nothing if it last said no', async () => {
      const { api, portal, replica, report, to } = await start(POLICY);
      await api.as('sales').ok('put', followOf('pack'));
      await api.as('legal').ok('put', followOf('pack'));
      await report('orders', 'failed');
      hideAll(replica);
      portal.pass('1m');
      await api.as('legal').names('following=true');

      // A new replica has seen nobody's token.
      const other = await portal.start(POLICY);
      await other.live('30m', '30m');
      await other.api
        .as('data')
        .report('orders', { id: 'good', status: 'succeeded' });
      await other.settle();
      expect(to('sales')).toMatchObject([
        {
          title: '1 dashboard that you follow: affected by an incident',
          link: 'https://portal.example.com/data-refresh?following=true',
        },
        { type: 'recovery' },
      ]);
      expect(JSON.stringify(to('sales'))).not.toMatch(/pack|orders|group:/);
      expect(to('legal')).toEqual([]);
    });
  });
});
