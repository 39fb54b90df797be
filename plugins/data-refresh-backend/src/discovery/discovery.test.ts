import { mockCredentials } from '@backstage/backend-test-utils';
import { ToolError } from 'backstage-plugin-data-refresh-node';
import { range } from 'lodash';
import { z } from 'zod';
import { LOCATION } from '../__testUtils__/entities';
import { FakeDbt } from '../__testUtils__/FakeDbt';
import { ARTIFACTS } from '../__testUtils__/postArtifacts';
import { item, list } from '../__testUtils__/projects';
import { ALLOWED, describePortal, FILES } from '../__testUtils__/TestPortal';

const SHOP = {
  type: 'dbt',
  owner: 'finance',
  schedule: { every: '1h' },
  allowedLocations: ALLOWED,
};
const CHAIN = [item('orders'), item('revenue', { reads: ['model.orders'] })];
const path = ref => `/dashboards/resource/${ref}`;
const service = mockCredentials.service.header();

describePortal('discovery', createPortal => {
  async function setUp(items = CHAIN, shop = {}, prepare = _ => {}) {
    const portal = await createPortal();
    const start = (projects, rest = {}) =>
      portal.start({ admins: ['admin'], projects, ...rest });
    prepare(portal);
    const replica = await start({ shop: { ...SHOP, ...shop } });
    await list(portal, 'shop', items);
    await replica.discover();
    const api = replica.api.as('admin');
    return {
      portal,
      replica,
      api,
      start,
      get: ref => api.ok('get', path(ref)),
      report: (ref, status, fields = {}) =>
        api.ok('post', `${path(ref)}/reports`, {
          id: status,
          status,
          ...fields,
        }),
      verdicts: async () =>
        Object.fromEntries(
          (await api.ok('get', '/dashboards')).items.map(each => [
            each.entityRef.replace('resource:', ''),
            each.verdict,
          ]),
        ),
      claim: (name, refresh = {}, options = {}) =>
        portal.declare(
          name,
          {
            source: undefined,
            datasets: undefined,
            claims: 'resource:shop/orders',
            ...refresh,
          },
          options,
        ),
    };
  }

  it('gives what is listed a verdict, and keeps its history through a rename', async () => {
    const { portal, replica, get, report, verdicts } = await setUp([
      item('orders', { tags: ['Core Model'] }),
      CHAIN[1],
    ]);
    await report('shop/revenue', 'succeeded');
    await report('shop/orders', 'failed');
    expect(await get('shop/orders')).toMatchObject({
      type: 'table',
      project: 'shop',
      tags: ['core-model'],
      owner: 'group:default/finance',
      schedule: { every: '1h' },
    });

    await list(portal, 'shop', [item('orders', { name: 'Sales' }), CHAIN[1]]);
    await replica.discover();
    expect((await get('shop/orders')).title).toBe('Sales');
    expect(await verdicts()).toEqual({
      'shop/orders': 'failing',
      'shop/revenue': 'upstream_problem',
    });
  });

  it('takes a tier and a runbook from a claim, the tool or the project, in that order', async () => {
    const [ours, own] = [
      'https://wiki.example.com/shop',
      'https://wiki.example.com/own',
    ];
    const { replica, api, claim } = await setUp(
      [
        item('orders', { tier: 3 }),
        item('own', { tier: 2, runbook: own, tags: ['board'] }),
        item('pack', { tags: ['board'] }),
        item('rest'),
        item('typo', { tier: { $text: 'file' } }),
      ],
      { tier: 3, tiers: { 'p*': 2, 'tag:board': 1 }, runbook: ours },
    );
    claim('mine', { tier: 1 });
    await replica.discover();
    const { items } = await api.ok('get', '/dashboards');
    expect(
      Object.fromEntries(
        items.map(each => [
          each.name,
          each.problems[0]?.path ?? [each.tier, each.runbook],
        ]),
      ),
    ).toEqual({
      mine: [1, ours],
      own: [2, own],
      pack: [1, ours],
      rest: [3, ours],
      typo: 'spec.refresh.tier',
    });
  });

  it('removes only on a whole listing, and gives a name but no history to the next thing that has it', async () => {
    const { portal, replica, report, verdicts } = await setUp();
    await report('shop/orders', 'succeeded');
    await list(portal, 'shop', [item('stock')], { complete: false });
    await list(portal, 'shop', []);
    await replica.discover();
    expect(Object.keys(await verdicts())).toHaveLength(3);

    await list(portal, 'shop', [item('orders', { id: 'another' })]);
    await replica.discover();
    expect(await verdicts()).toEqual({ 'shop/orders': 'awaiting_first_run' });
    await list(portal, 'shop', [CHAIN[0]]);
    await replica.discover();
    expect(await verdicts()).toEqual({ 'shop/orders': 'up_to_date' });
  });

  it('removes at once what a project gives up, but waits when the catalog loses it', async () => {
    const many = range(12).map(index => item(`t${index}`));
    const { portal, replica, api } = await setUp(many);
    portal.entities.clear();
    await replica.syncCatalog();
    expect(await api.names()).toHaveLength(12);
    await list(portal, 'shop', many.slice(0, 2));
    await replica.syncCatalog();
    expect(await api.names()).toEqual(['t0', 't1']);
  });

  it('lets an entity that had the name first claim it by that name', async () => {
    const { portal, replica, verdicts, claim } = await setUp([CHAIN[1]]);
    claim('orders', {}, { metadata: { namespace: 'shop' } });
    await list(portal, 'shop', CHAIN);
    await replica.discover();
    await replica.discover();
    expect(await verdicts()).toEqual({
      'shop/orders': 'awaiting_first_run',
      'shop/revenue': 'awaiting_first_run',
    });
  });

  it('leaves a written entity its name, and takes no copied annotation for true', async () => {
    const { portal, replica, get, verdicts } = await setUp([CHAIN[1]]);
    await list(portal, 'shop', CHAIN);
    await replica.publishEntities();
    // It reaches the catalog after the name was chosen, and before the provider.
    const annotations = {
      'backstage.io/managed-by-location': LOCATION,
      'data-refresh/id': 'model.orders',
    };
    portal.declare(
      'orders',
      {},
      { metadata: { namespace: 'shop', annotations } },
    );
    await replica.discover();
    await replica.discover();

    expect(await get('shop/orders')).toMatchObject({
      project: null,
      source: 'files',
    });
    expect(Object.keys(await verdicts()).sort()).toEqual([
      'shop/orders',
      expect.stringMatching(/^shop\/orders-[0-9a-f]{8}$/),
      'shop/revenue',
    ]);
  });

  it('lets an owner whom the tool names operate, but neither read nor manage', async () => {
    const person = (kind, name, email?) => ({
      apiVersion: 'backstage.io/v1alpha1',
      kind,
      metadata: { name, namespace: 'default' },
      spec: { profile: { email } },
    });
    const { api, get } = await setUp(
      [
        item('mapped', { owners: ['sales', 'Growth Team'] }),
        item('named', { owners: ['airflow', 'Sales'] }),
        item('mailed', { owners: ['Analyst@example.com'] }),
        item('nobody', { owners: ['airflow', 'component:sales'] }),
      ],
      { owners: { 'growth team': 'growth' }, readers: ['audit'] },
      portal => {
        portal.entities.set('g', person('Group', 'sales'));
        portal.entities.set(
          'u',
          person('User', 'analyst', 'analyst@example.com'),
        );
      },
    );
    const names = ['mapped', 'named', 'mailed', 'nobody'];
    const found = await Promise.all(names.map(name => get(`shop/${name}`)));
    expect(found.map(each => each.owner)).toEqual([
      'group:default/growth',
      'group:default/sales',
      'user:default/analyst',
      'group:default/finance',
    ]);

    const can = async user =>
      (await api.as(user).ok('get', path('shop/named'))).can;
    expect(await can('sales')).toEqual({
      run: true,
      manage: false,
      readData: false,
    });
    expect(await can('audit')).toEqual({
      run: false,
      manage: false,
      readData: true,
    });
    expect(await can('finance')).toEqual({
      run: true,
      manage: true,
      readData: true,
    });
  });

  it('moves a failure and its lineage to a claim, and back when it is withdrawn', async () => {
    const { portal, replica, get, report, verdicts, claim } = await setUp();
    portal.declare('board', { source: 'push', datasets: undefined });
    portal.entities
      .get('board')
      .relations.push({ type: 'dependsOn', targetRef: 'resource:shop/orders' });
    await replica.syncCatalog();
    await report('default/board', 'succeeded');
    await report('shop/revenue', 'succeeded');
    await report('shop/orders', 'failed', { message: 'No such column' });
    const before = await verdicts();
    const { failure } = await get('shop/orders');
    const below = {
      'default/board': 'upstream_problem',
      'shop/revenue': 'upstream_problem',
    };
    expect(before).toEqual({ ...below, 'shop/orders': 'failing' });

    claim('mine', { grace: '2h' }, { owner: 'sales' });
    // Both before and after the provider has caught up.
    for (const step of [replica.syncCatalog, replica.discover]) {
      await step();
      expect(await verdicts()).toEqual({ ...below, 'default/mine': 'failing' });
    }
    expect(await get('default/mine')).toMatchObject({
      type: 'table',
      project: 'shop',
      owner: 'group:default/sales',
      schedule: { every: '1h' },
      failure,
    });
    expect(portal.entities.has('provided resource:shop/orders')).toBe(false);
    expect(
      portal.entities.get('provided resource:shop/revenue').spec.dependsOn,
    ).toEqual(['resource:default/mine']);

    portal.entities.delete('mine');
    for (const step of [
      replica.syncCatalog,
      replica.syncCatalog,
      replica.discover,
    ]) {
      await step();
      expect(await verdicts()).toEqual(before);
    }
    expect(await replica.publishEntities()).toBe(false);
  });

  it('runs the checks of a claim, for as long as it lasts', async () => {
    const { portal, replica, get, report, claim } = await setUp();
    await report('shop/orders', 'succeeded');
    await replica.settle();
    const claimWithCheck = () =>
      claim('mine', {
        checks: [
          {
            name: 'none',
            source: 'files',
            sql: 'select 1 as n',
            schedule: { every: '1h' },
          },
        ],
        alerts: { to: 'on-call' },
      });
    claimWithCheck();
    await replica.discover();
    await replica.live('2m');
    expect((await get('default/mine')).verdict).toBe('check_failed');
    expect(portal.inbox.filter(each => each.type === 'alert')).toMatchObject([
      { recipient: 'group:default/on-call' },
    ]);

    // The catalog loses the file for a moment.
    portal.inbox.length = 0;
    portal.entities.delete('mine');
    await replica.discover();
    await replica.live('2m');
    expect(await replica.api.names('verdict=up_to_date')).toEqual([]);
    claimWithCheck();
    await replica.discover();
    expect((await get('default/mine')).verdict).toBe('check_failed');
    expect(portal.inbox).toEqual([]);

    portal.entities.delete('mine');
    await replica.discover();
    portal.pass('10m');
    await replica.syncCatalog();
    await replica.discover();
    expect((await get('shop/orders')).verdict).toBe('up_to_date');
  });

  it('lets a key that was made under a claim work only while that claim stands', async () => {
    const { portal, replica, api, claim } = await setUp();
    const makeKey = async (user, ref) =>
      (await api.as(user).ok('post', `${path(ref)}/keys`, { purpose: 'ping' }))
        .key;
    const keys = [await makeKey('finance', 'shop/orders')];
    const statuses = async () => {
      await replica.discover();
      const replies = keys.map(key => api.send('post', `/ping/${key}`));
      return (await Promise.all(replies)).map(reply => reply.status);
    };
    claim('mine', {}, { owner: 'sales' });
    await replica.discover();
    keys.push(await makeKey('sales', 'default/mine'));
    expect(await statuses()).toEqual([200, 200]);

    portal.entities.delete('mine');
    expect(await statuses()).toEqual([200, 401]);
    claim('mine', {}, { location: LOCATION.replace('a.yaml', 'b.yaml') });
    expect(await statuses()).toEqual([200, 401]);
    // The catalog had only lost the file for a while.
    claim('mine', {}, { owner: 'sales' });
    expect(await statuses()).toEqual([200, 200]);
  });

  it('does not call an entity unmonitored when its claim begins or ends', async () => {
    const { portal, replica, claim } = await setUp(CHAIN, {
      schedule: { every: '1d' },
    });
    const toldAfter = async () => {
      portal.inbox.length = 0;
      await replica.discover();
      await replica.live('30m', '10m');
      return portal.inbox.map(({ title }) => title);
    };
    portal.declare('mine', { source: 'push', datasets: undefined });
    await toldAfter();
    claim('mine');
    expect(await toldAfter()).toEqual([]);

    await list(portal, 'shop', [CHAIN[1]]);
    expect(await toldAfter()).toEqual(['mine: the definition is invalid']);
    await list(portal, 'shop', CHAIN);
    expect(await toldAfter()).toEqual(['mine: its claim has changed']);
  });

  it("ends an override of who is told with the project's owner who made it", async () => {
    const { api, portal, report, start } = await setUp(
      [item('orders', { owners: ['growth'] })],
      { owners: { growth: 'growth' } },
    );
    await api.as('finance').ok('patch', `${path('shop/orders')}/settings`, {
      alerts: { to: ['finance'] },
    });
    const replica = await start({
      shop: { ...SHOP, owner: 'sales', owners: { growth: 'growth' } },
    });
    await replica.discover();
    await replica.live('2m');
    await report('shop/orders', 'failed');
    await replica.live('2m');
    expect(portal.inbox.filter(each => each.type === 'alert')).toMatchObject([
      { recipient: 'group:default/growth' },
    ]);
  });

  it('escalates what it discovers as the project says, and still alerts the owner', async () => {
    const { portal, replica, report } = await setUp([item('orders')], {
      alerts: { escalate: { after: '10m', to: 'leads' } },
    });
    await replica.live('2m');
    await report('shop/orders', 'failed');
    await replica.live('2m');
    await replica.live('10m', '10m');
    expect(portal.inbox.filter(each => each.type === 'alert')).toMatchObject([
      { recipient: 'group:default/finance' },
      { recipient: 'group:default/leads' },
    ]);
  });

  it("takes a dbt project's posts while its warehouse has a mistake, and lists that source", async () => {
    const { portal, start } = await setUp();
    portal.declare('board', { source: 'warehouse' });
    const { api } = await start(
      { shop: { ...SHOP, source: 'warehouse' } },
      { sources: { warehouse: { type: 'postgres', allowedLocations: [] } } },
    );
    const { manifest } = new FakeDbt(portal, { orders: {} }).run();
    expect(await api.as('admin').ok('post', ARTIFACTS, manifest)).toMatchObject(
      { outcome: 'recorded' },
    );

    const listed = async user =>
      (await api.as(user).ok('get', '/sources')).items.find(
        ({ name }) => name === 'warehouse',
      );
    expect(await listed('admin')).toMatchObject({
      type: 'postgres',
      dashboards: 1,
      mistake: expect.stringContaining('dataRefresh.sources.warehouse.url'),
    });
    expect((await listed('finance')).mistake).not.toContain('url');
  });

  it('follows the tags and type of an entity without calling that a change', async () => {
    const { api, portal, replica, get } = await setUp();
    portal.declare('board');
    await replica.syncCatalog();
    portal.declare('board', {}, { metadata: { tags: ['core'] } });
    portal.entities.get('board').spec.type = 'table';
    await replica.syncCatalog();
    expect(await get('default/board')).toMatchObject({
      tags: ['core'],
      type: 'table',
    });
    const { items } = await api.ok('get', '/activity');
    expect(items.map(({ text }) => text)).not.toContain(
      'Changed in the catalog.',
    );
  });

  it('lets claimants swap their items, and one go on as a dashboard of its own', async () => {
    const { portal, replica, report, verdicts, claim } = await setUp([
      item('orders'),
      item('stock'),
    ]);
    await report('shop/orders', 'failed');
    await report('shop/stock', 'succeeded');
    claim('a');
    claim('b', { claims: 'shop/model.stock' });
    await replica.discover();
    claim('a', { claims: 'shop/stock' });
    claim('b');
    await replica.discover();
    expect(await verdicts()).toEqual({
      'default/a': 'up_to_date',
      'default/b': 'failing',
    });

    claim('a', { claims: undefined, source: 'push' });
    await replica.syncCatalog();
    expect(await verdicts()).toEqual({
      'default/a': 'not_scheduled',
      'default/b': 'failing',
      'shop/stock': 'up_to_date',
    });
    expect(portal.logs).toEqual([]);
  });

  it('makes a claim that cannot be met invalid, and gives it nothing', async () => {
    const { replica, get, verdicts, claim } = await setUp();
    claim('z-first', { claims: 'shop/revenue' });
    await replica.discover();
    claim(
      'outsider',
      {},
      { location: 'url:https://git.example.com/other/a.yaml' },
    );
    claim('second', { claims: 'shop/revenue' });
    claim('unknown', { claims: 'shop/ordrs' });
    claim('elsewhere', { claims: 'shp/orders' });
    await replica.discover();

    for (const [name, message] of Object.entries({
      outsider: 'not among the allowedLocations of project "shop"',
      second: 'claimed it already',
      unknown: 'has not discovered "ordrs"',
      elsewhere: '"shop"',
    })) {
      expect(await get(`default/${name}`)).toMatchObject({
        project: null,
        problems: [
          {
            path: 'spec.refresh.claims',
            message: expect.stringContaining(message),
          },
        ],
      });
    }
    expect(await verdicts()).toMatchObject({
      'shop/orders': 'awaiting_first_run',
      'default/z-first': 'awaiting_first_run',
    });
  });

  it('keeps the entities of a project whose config has a mistake, and drops those of one that has left it', async () => {
    const { portal, api, start, verdicts } = await setUp();
    const before = await verdicts();
    const replica = await start({
      shop: { ...SHOP, shedule: 'manual' },
      other: { type: 'dbt', owner: 'sales' },
    });
    await list(portal, 'other', [item('orders')]);
    await replica.discover();
    expect(await verdicts()).toEqual({
      ...before,
      'other/orders': 'not_scheduled',
    });

    const { findings } = await replica.api.as('admin').ok('get', '/doctor');
    expect(findings.filter(each => each.area === 'project')).toMatchObject([
      { subject: 'other', state: 'ok' },
      {
        subject: 'shop',
        state: 'fault',
        message: expect.stringContaining('dataRefresh.projects.shop.shedule'),
      },
    ]);
    expect((await replica.api.ok('get', '/projects')).items).toMatchObject([
      { name: 'other', type: 'dbt', counts: { table: 1 }, problem: null },
      { name: 'shop', type: null, problem: 'Its config has a mistake.' },
    ]);

    await (await start({})).discover();
    expect(await api.names()).toEqual([]);
  });

  it('serves the entities to services alone, and only when they have changed', async () => {
    const { portal, replica, api } = await setUp();
    expect((await api.send('get', '/discovered')).status).toBe(403);
    const read = query => api.with(service).ok('get', `/discovered?${query}`);
    const { revision } = await read('');
    await list(portal, 'shop', CHAIN.toReversed());
    expect(await replica.publishEntities()).toBe(false);
    expect(await read(`unless=${revision}`)).toEqual({
      revision,
      projects: null,
    });

    await list(portal, 'shop', [CHAIN[0]]);
    expect(await replica.publishEntities()).toBe(true);
    expect((await read(`unless=${revision}`)).projects).toMatchObject([
      {
        location: 'data-refresh:shop',
        entities: [{ metadata: { name: 'orders' } }],
      },
    ]);
  });

  it('lets only admins make and revoke its keys, which post to no other project', async () => {
    const { api } = await setUp();
    const keys = '/projects/shop/keys';
    expect((await api.as('finance').send('post', keys)).status).toBe(403);
    const { id, key } = await api.ok('post', keys);
    const post = async (client, project) =>
      (
        await client.send('post', `/projects/${project}/artifacts`, {
          body: {},
        })
      ).status;
    const holder = api.with(`Bearer ${key}`);
    // An empty body is refused only once the caller has been let in.
    expect(await post(holder, 'shop')).toBe(400);
    expect(await post(holder, 'other')).toBe(403);
    expect(await post(api.as('finance'), 'shop')).toBe(403);
    expect((await holder.send('post', '/keyed/reports')).status).toBe(401);
    expect(
      (await api.as('finance').send('delete', `${keys}/${id}`)).status,
    ).toBe(403);
    expect(
      (await api.send('delete', `/projects/other/keys/${id}`)).status,
    ).toBe(404);
    expect((await api.ok('get', keys)).items).toMatchObject([
      { id, hint: key.slice(-4) },
    ]);
    await api.ok('delete', `${keys}/${id}`);
    expect((await api.ok('get', keys)).items).toEqual([]);
    expect(await post(holder, 'shop')).toBe(401);
  });

  it('asks a tool at intervals, pauses what was never on, and outlasts a failed listing', async () => {
    const portal = await createPortal();
    const job = (name, switchedOff) =>
      item(name, {
        type: 'job',
        switchedOff,
        refresh: { kind: 'watched', target: { name } },
      });
    const discover = jest.fn();
    portal.toolTypes.push({
      type: 'tool',
      settingsSchema: z.object({}),
      targetSchema: z.object({ name: z.string() }),
      secrets: () => [],
      signIn: async () => ({ discover }),
    });
    const replica = await portal.start({
      sources: {
        files: FILES,
        tool: { type: 'tool', allowedLocations: ALLOWED },
      },
      projects: { etl: { type: 'tool', source: 'tool', owner: 'finance' } },
    });
    const statesAfter = async (time, ...items) => {
      discover.mockResolvedValue({ items, complete: true });
      portal.pass(time);
      await replica.discover();
      const found = await replica.api.ok('get', '/dashboards');
      expect(found.items.flatMap(each => each.problems)).toEqual([]);
      return Object.fromEntries(
        found.items.map(each => [each.name, each.state]),
      );
    };

    const first = { a: 'paused', b: 'active' };
    expect(await statesAfter('1s', job('a', true), job('b', false))).toEqual(
      first,
    );
    expect(await statesAfter('4m', job('a', false))).toEqual(first);
    discover.mockRejectedValueOnce(new ToolError('refused', 'It said no.'));
    expect(await statesAfter('1m')).toEqual(first);
    expect(
      (await replica.api.ok('get', '/projects')).items[0].problem,
    ).toContain('It said no.');

    expect(await statesAfter('1m', job(null, false))).toEqual(first);
    for (const slip of [{ readsTables: [null] }, { queries: 'select 1' }]) {
      expect(await statesAfter('1m', { ...job('a', true), ...slip })).toEqual(
        first,
      );
    }

    const active = { a: 'active', b: 'active' };
    expect(await statesAfter('1m', job('a', false), job('b', true))).toEqual(
      active,
    );
    expect(await statesAfter('5m', job('a', true), job('b', true))).toEqual(
      active,
    );
  });
});
