import { mockCredentials } from '@backstage/backend-test-utils';
import { actionsRegistryServiceMock } from '@backstage/backend-test-utils/alpha';
import { AuthorizeResult } from '@backstage/plugin-permission-common';
import { map } from 'lodash';
import { BROKEN } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';
import { findReaderNotes } from '../../alerting/incidents/events';
import { incidentsTable } from '../../alerting/incidents/records';
import { HOUR, toIso } from '../../platform/time';

const JOB = { source: 'push', datasets: undefined, alerts: { after: 1 } };
const FINANCE = 'user:default/finance';
const ONCALL = 'user:default/oncall';

describePortal('the incident queue', createPortal => {
  /** Four jobs fail, a minute apart. The board pack reads from the last. */
  async function start() {
    const portal = await createPortal();
    portal.declare('trial', { ...JOB, tier: 3 });
    portal.declare('ledger', JOB);
    portal.declare('leads', JOB, { owner: 'sales' });
    portal.declare('rates', JOB);
    portal.declare('pack', { ...JOB, tier: 1 }, { dependsOn: ['rates'] });
    portal.entities.set('oncall', {
      apiVersion: 'backstage.io/v1alpha1',
      kind: 'User',
      metadata: { name: 'oncall', namespace: 'default' },
      relations: [{ type: 'memberOf', targetRef: 'group:default/sales' }],
    });
    const replica = await portal.start({
      admins: ['group:default/platform'],
      nameAffected: 'own',
    });
    const { api } = replica;
    const admin = api.as('platform');
    const ids = {};
    for (const name of ['trial', 'ledger', 'leads', 'rates']) {
      await admin.report(name, { id: 1, status: 'failed' });
      await replica.live('1m');
      [{ id: ids[name] }] = await api.incidents(name);
    }
    portal.inbox.length = 0;

    const page = query => api.ok('get', `/incidents?${query}`);
    return {
      portal,
      replica,
      api,
      admin,
      ids,
      page,
      titles: async (query = '') => map((await page(query)).items, 'title'),
      async recover(name) {
        await admin.report(name, { id: 2, status: 'succeeded' });
        await replica.settle();
      },
    };
  }

  async function refusal(api, method, url, body?) {
    const response = await api.send(method, url, { body });
    return `${response.status} ${response.body.error?.message}`;
  }

  it('orders, filters and pages the open and the closed', async () => {
    const { portal, api, ids, page, titles, recover } = await start();
    expect(await titles()).toEqual(['rates', 'ledger', 'leads', 'trial']);
    await api.ok('post', `/incidents/${ids.ledger}/acknowledge`);
    await api.ok('put', `/incidents/${ids.trial}/assignee`, { assignee: 'me' });

    for (const [query, expected] of Object.entries({
      'state=open': ['rates', 'leads', 'ledger', 'trial'],
      'state=closed': [],
      'tier=1,3': ['rates', 'trial'],
      'owner=sales': ['leads'],
      'assignee=me': ['trial'],
      'assignee=oncall': [],
      'assignee=nobody&acknowledged=false': ['rates', 'leads'],
      'assignee=Finance,nobody&search=RI': ['trial'],
      'acknowledged=true': ['ledger'],
      'entity=resource:default/ledger': ['ledger'],
      'limit=2&cursor=1': ['leads', 'ledger'],
    })) {
      expect([query, await titles(query)]).toEqual([query, expected]);
    }

    await recover('leads');
    await recover('ledger');
    portal.pass('1m');
    await recover('trial');
    expect(await page('')).toMatchObject({ totalItems: 1 });
    const first = await page('state=closed&limit=2');
    expect(map(first.items, 'title')).toEqual(['trial', 'leads']);
    const rest = await page(`state=closed&cursor=${first.pageInfo.nextCursor}`);
    expect([map(rest.items, 'title'), rest.pageInfo]).toEqual([['ledger'], {}]);
    expect(await titles('state=closed&assignee=me&tier=3')).toEqual(['trial']);

    for (const query of [
      'state=shut',
      'tier=4',
      'assignee=group:sales',
      'state=closed&cursor=3',
    ]) {
      expect(await refusal(api, 'get', `/incidents?${query}`)).toMatch(
        /^400 (state|tier|assignee|cursor)/,
      );
    }
  });

  it('keeps one timeline of a handover', async () => {
    const { portal, replica, api, ids, page, recover } = await start();
    const path = `/incidents/${ids.ledger}`;
    const until = toIso(portal.now + HOUR);
    for (const [method, url, body] of [
      ['post', `${pathOf('ledger')}/acknowledge`],
      ['post', `${path}/acknowledge`],
      ['post', `${path}/notes`, { text: ' <b>Late</b>\r\nfile\0 ' }],
      ['put', `${path}/assignee`, { assignee: 'OnCall' }],
      ['put', `${path}/assignee`, { assignee: ONCALL }],
      ['put', `${pathOf('ledger')}/mute`, { until, reason: 'Known' }],
      ['delete', `${pathOf('ledger')}/mute`],
    ]) {
      await api.ok(method, url, body);
      await replica.live('1m');
    }
    expect((await page('search=ledger')).items).toMatchObject([
      {
        assignee: ONCALL,
        notes: 1,
        lastNote: { actor: FINANCE, text: '<b>Late</b>\nfile' },
      },
    ]);
    await recover('ledger');

    const { timeline } = await api.ok('get', path);
    expect(
      timeline.map(({ type, actor, text }) =>
        type === 'message' ? text : [type, actor],
      ),
    ).toEqual([
      ['opened', null],
      ['cause', null],
      'An alert was sent to group:default/finance.',
      ['acknowledged', FINANCE],
      ['note', FINANCE],
      ['assigned', FINANCE],
      `A notice was sent to ${ONCALL}.`,
      ['muted', FINANCE],
      ['unmuted', FINANCE],
      ['closed', null],
      'News of its recovery was sent to group:default/finance.',
    ]);
    expect(await refusal(api, 'post', `${path}/acknowledge`)).toMatch(/^409/);
    expect(
      await refusal(api, 'put', `${path}/assignee`, { assignee: null }),
    ).toMatch(/^409/);
  });

  it('keeps the first acknowledgement and the assignee through a new cause', async () => {
    const { portal, replica, api, ids } = await start();
    const path = `/incidents/${ids.ledger}`;
    const firstAcknowledgedAt = portal.now;
    await api.ok('post', `${path}/acknowledge`);
    await api.ok('put', `${path}/assignee`, { assignee: 'me' });
    portal.declare('ledger', { ...JOB, shedule: 1 });
    await replica.syncCatalog();
    await replica.live('1m');

    const { timeline, ...incident } = await api.ok('get', path);
    expect(incident).toMatchObject({ acknowledgedAt: null, assignee: FINANCE });
    expect(timeline.at(-2)).toMatchObject({
      type: 'cause',
      text: expect.stringMatching(/shedule.*acknowledged again/s),
    });
    await api.ok('post', `${path}/acknowledge`);
    expect(
      await incidentsTable.find(portal.db, { id: Number(ids.ledger) }),
    ).toMatchObject([{ firstAcknowledgedAt }]);
  });

  it('tells an assignee once, naming only what alerts their own team', async () => {
    const { portal, replica, admin, ids } = await start();
    const assign = (assignee, ...names) => ({
      action: 'assign',
      assignee,
      ids: names.map(name => ids[name]),
    });
    await admin.ok(
      'post',
      '/incidents/bulk',
      assign('oncall', 'leads', 'ledger'),
    );
    await admin.ok('post', '/incidents/bulk', assign('oncall', 'rates'));
    await admin.ok('post', '/incidents/bulk', assign('me', 'trial'));
    await replica.deliver();

    expect(portal.inbox).toMatchObject([
      { recipient: ONCALL, title: '2 incidents are assigned to you' },
      { recipient: ONCALL, title: 'An incident is assigned to you' },
    ]);
    expect(JSON.stringify(portal.inbox)).toContain('leads: ');
    expect(JSON.stringify(portal.inbox)).not.toMatch(/ledger|rates/);
    expect(
      await refusal(admin, 'post', '/incidents/bulk', assign('ghost', 'trial')),
    ).toBe('400 assignee: There is no user user:default/ghost in the catalog.');
  });

  it('shows readers only the marked notes of open incidents, until they are removed', async () => {
    const { portal, api, ids, recover } = await start();
    const path = `/incidents/${ids.ledger}/notes`;
    const dashboardIds = map(
      await incidentsTable.find(portal.db),
      'dashboardId',
    );
    const shown = async () =>
      map(await findReaderNotes(portal.db, dashboardIds), 'text');
    await api.ok('post', path, { text: 'For the team' });
    const wrong = await api.ok('post', path, {
      text: 'Back at 9',
      forReaders: true,
    });
    await api.ok('post', path, { text: 'Back at 10', forReaders: true });
    expect(await shown()).toEqual(['Back at 10', 'Back at 9']);

    expect(
      await refusal(api, 'delete', `/incidents/${ids.rates}/notes/${wrong.id}`),
    ).toMatch(/^404/);
    expect(
      await refusal(api.as('sales'), 'delete', `${path}/${wrong.id}`),
    ).toMatch(/^403/);
    expect(
      await refusal(api.as('sales'), 'post', path, { text: 'Hello' }),
    ).toMatch(/^403/);
    expect(await refusal(api, 'post', path, { text: ' \n' })).toMatch(
      /^400.*needs some text/,
    );
    expect(
      await refusal(api, 'post', path, { text: 'x'.repeat(2001) }),
    ).toMatch(/^400.*at most 2000/);
    await api.ok('delete', `${path}/${wrong.id}`);
    expect(await shown()).toEqual(['Back at 10']);

    await recover('ledger');
    expect(await shown()).toEqual([]);
    await api.ok('post', path, { text: 'The file was late' });
    expect(
      await refusal(api, 'post', path, { text: 'Over', forReaders: true }),
    ).toMatch(/^409/);
  });

  it('acts on many, and says which were refused and why', async () => {
    const { portal, replica, api, ids, titles, recover } = await start();
    const bulk = body => api.ok('post', '/incidents/bulk', body);
    await recover('trial');
    const mute = {
      action: 'mute',
      until: toIso(portal.now + HOUR),
      reason: 'Known',
    };
    for (const action of [
      { action: 'acknowledge' },
      { action: 'assign', assignee: 'me' },
      mute,
    ]) {
      expect(
        await bulk({
          ...action,
          ids: [ids.leads, ids.rates, 'x', ids.rates, ids.trial],
        }),
      ).toEqual({
        done: [ids.rates],
        refused: [
          { id: ids.leads, reason: expect.stringContaining('Not allowed') },
          { id: 'x', reason: 'There is no incident x.' },
          { id: ids.trial, reason: `Incident ${ids.trial} has closed.` },
        ],
      });
      expect(await bulk({ ...action, ids: [ids.leads] })).toMatchObject({
        done: [],
      });
    }
    expect(await titles('acknowledged=true')).toEqual(['rates']);
    expect(await titles('assignee=me')).toEqual(['rates']);
    expect(
      map(
        [await api.dashboard('rates'), await api.dashboard('leads')],
        'mute.reason',
      ),
    ).toEqual(['Known', undefined]);
    expect(
      await refusal(api, 'post', '/incidents/bulk', {
        ...mute,
        ids: [ids.rates],
        until: toIso(0),
      }),
    ).toMatch(/^400 until/);

    portal.declare('query', {
      ...BROKEN,
      schedule: { every: '1d' },
      alerts: { after: 1 },
    });
    await replica.syncCatalog();
    await replica.settle();
    const [{ id }] = await api.incidents('query');
    expect(await bulk({ action: 'run', ids: [ids.rates, id] })).toEqual({
      done: [id],
      refused: [
        { id: ids.rates, reason: expect.stringContaining('neither start') },
      ],
    });
    await replica.runner.idle();
    expect((await api.ok('get', `/incidents/${id}`)).timeline).toContainEqual(
      expect.objectContaining({
        type: 'run',
        actor: FINANCE,
        text: 'Started run 2.',
      }),
    );
  });

  it('treats the incidents of a hidden dashboard as ones that do not exist', async () => {
    const { portal, replica, api, ids, page, titles, recover } = await start();
    await recover('trial');
    ['ledger', 'trial', 'pack'].forEach(name => portal.entities.delete(name));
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

    expect(await page('')).toMatchObject({
      totalItems: 2,
      items: [{ title: 'leads' }, { title: 'rates', tier: 2 }],
    });
    expect(await titles('state=closed')).toEqual([]);
    const path = `/incidents/${ids.ledger}`;
    const reason = `There is no incident ${ids.ledger}.`;
    for (const request of [
      ['get', path],
      ['post', `${path}/acknowledge`],
      ['put', `${path}/assignee`, { assignee: 'me' }],
      ['post', `${path}/notes`, { text: 'Hello' }],
      ['delete', `${path}/notes/1`],
    ]) {
      expect(await refusal(api, ...request)).toBe(`404 ${reason}`);
    }
    expect(
      await api.ok('post', '/incidents/bulk', {
        action: 'run',
        ids: [ids.ledger],
      }),
    ).toEqual({
      done: [],
      refused: [{ id: ids.ledger, reason }],
    });
  });

  it('lets an MCP client list, note and acknowledge', async () => {
    const { portal, replica, ids } = await start();
    portal.pass('1m');
    const registry = actionsRegistryServiceMock();
    replica.registerActions(registry);
    const call = async (name, input) =>
      (
        await registry.invoke({
          id: `test:${name}`,
          input,
          credentials: mockCredentials.user(FINANCE),
        })
      ).output;

    const id = ids.rates;
    expect(await call('list-incidents', { tier: [1] })).toMatchObject({
      items: [{ id, acknowledgedBy: null }],
    });
    await call('add-incident-note', { id, text: 'Looking' });
    await call('acknowledge-incident', { id });
    expect(
      (await call('get-incident', { id })).timeline.slice(-2),
    ).toMatchObject([
      { type: 'note', text: 'Looking', forReaders: false },
      { type: 'acknowledged', actor: FINANCE },
    ]);
    await expect(call('add-incident-note', { id, text: '' })).rejects.toThrow(
      'needs some text',
    );
    await expect(
      call('acknowledge-incident', { id: ids.leads }),
    ).rejects.toThrow('Not allowed');
  });
});
