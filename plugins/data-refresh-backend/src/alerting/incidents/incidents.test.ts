import { mockCredentials } from '@backstage/backend-test-utils';
import { BROKEN, sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';
import { iso } from '../../__testUtils__/times';

const HOURLY = { schedule: { every: '1h' } };
const FAILING = { ...HOURLY, ...BROKEN };

describePortal('an incident', createPortal => {
  async function start(definition, config = {}) {
    const portal = await createPortal();
    portal.declare('arr', definition);
    const replica = await portal.start(config);
    await replica.settle();
    return {
      ...replica,
      portal,
      told: () => portal.inbox.map(message => message.type).join(' '),
      async edit(...declaration) {
        portal.declare(...declaration);
        await replica.syncCatalog();
        await replica.settle();
      },
    };
  }

  it('tells the owner once what is wrong, since when and where to look, then of the recovery', async () => {
    const { api, edit, live, portal } = await start(HOURLY);
    await edit('arr', FAILING);
    await live('2h', '30m');
    await edit('arr', HOURLY);

    expect(portal.inbox).toMatchObject([
      {
        type: 'alert',
        recipient: 'group:default/finance',
        title: 'arr: the refresh is failing',
        lines: [
          expect.stringContaining('is missing from source'),
          'Since 2027-01-04 09:00 UTC. The served data is 1h30m old.',
        ],
        link: 'https://portal.example.com/data-refresh?dashboard=resource%3Adefault%2Farr',
      },
      { type: 'recovery', title: 'arr: recovered', key: portal.inbox[0].key },
    ]);
    expect(JSON.stringify(portal.inbox)).not.toMatch(/Binder|Referenced/);
    expect(await api.incidents('arr')).toMatchObject([
      {
        openedAt: iso('01-04 09:30'),
        closedAt: iso('01-04 10:00'),
        deliveries: [
          { type: 'alert', state: 'delivered', route: 'group:default/finance' },
          { type: 'recovery', state: 'delivered' },
        ],
      },
    ]);
    expect(
      portal.events.map(({ eventPayload }) => eventPayload.change),
    ).toEqual(['opened', 'closed']);
  });

  it('does not open for one failure and a good retry, even if that leaves it stale', async () => {
    const { edit, live, told } = await start({
      schedule: { every: '10s' },
      ...BROKEN,
    });
    await live('50s', '10s');
    await edit('arr', { schedule: { every: '10s' } });
    await live('1m', '10s');
    expect(told()).toBe('');
  });

  it('opens at the first failure if no retry follows, unless a person is watching', async () => {
    const { api, live, portal, settle, told } = await start(BROKEN);
    await api.runNow('arr');
    await live('23h', '1h');
    expect(told()).toBe('');

    await api.with(mockCredentials.service.header()).runNow('arr');
    await settle();
    expect(told()).toBe('alert');
    expect(portal.inbox[0].lines[1]).toContain('never refreshed');
  });

  it("waits for the next slot when a person's run fails a check", async () => {
    const definition = { ...HOURLY, checks: { name: 'few', rows: { max: 1 } } };
    const { edit, live, run, told } = await start(definition);
    await edit('arr', { ...definition, ...sql('from range(2)') });
    await run('arr');
    await live('59m', '59m');
    expect(told()).toBe('');
    await live('1m');
    expect(told()).toBe('alert');
  });

  it('reminds every 4 h across a restart: three messages in 9 h', async () => {
    const { live, portal, stop, told } = await start({
      ...FAILING,
      alerts: { remindEvery: '4h', after: 1 },
    });
    await live('5h', '30m');
    await stop();
    await (await portal.start()).live('4h', '30m');
    expect(told()).toBe('alert reminder reminder');
  });

  it('stops reminding once acknowledged, but announces a new cause', async () => {
    const alerts = { remindEvery: '1h', after: 1 };
    const { api, edit, live, portal, told } = await start({
      ...FAILING,
      alerts,
    });
    const url = `${pathOf('arr')}/acknowledge`;
    expect((await api.as('marketing').send('post', url)).status).toBe(403);
    await api.ok('post', url);
    await live('3h', '1h');
    expect(await api.incidents('arr')).toMatchObject([
      { acknowledgedBy: 'user:default/finance' },
    ]);
    expect(told()).toBe('alert');

    await edit('arr', { ...FAILING, alerts, stat: 'paused' });
    await live('1h', '1h');
    expect(told()).toBe('alert alert reminder');
    expect(portal.inbox[1].title).toBe('arr: the definition is invalid');
    expect(await api.incidents('arr')).toMatchObject([
      { acknowledgedBy: null },
    ]);
  });

  it('says nothing while muted, and the verdict still tells the truth', async () => {
    const { api, edit, live, told } = await start(HOURLY);
    const url = `${pathOf('arr')}/mute`;
    const body = { until: iso('01-04 12:00'), reason: 'Migration' };
    expect(
      (
        await api.send('put', url, {
          body: { ...body, until: iso('01-04 07:00') },
        })
      ).status,
    ).toBe(400);
    await api.ok('put', url, body);
    await edit('arr', FAILING);
    await live('3h', '1h');
    expect(told()).toBe('');
    expect((await api.summary()).attention.items).toMatchObject([
      { verdict: 'failing', mute: body, openIncidents: 1 },
    ]);

    await live('1h', '1h');
    expect(told()).toBe('alert');
    await api.ok('put', url, { ...body, until: iso('01-05 12:00') });
    await edit('arr', HOURLY);
    expect(told()).toBe('alert recovery');
  });

  it('stays open until an hour has been healthy, once it has come back', async () => {
    const alerts = { after: 1 };
    const { edit, live, told } = await start({ ...HOURLY, shedule: 1, alerts });
    for (let flap = 0; flap < 4; flap++) {
      await edit('arr', { ...HOURLY, alerts });
      await live('10m', '10m');
      await edit('arr', { ...HOURLY, shedule: 1, alerts });
    }
    await edit('arr', { ...HOURLY, alerts });
    await live('59m', '59m');
    expect(told()).toBe('alert closed alert');
    await live('1m');
    expect(told()).toBe('alert closed alert recovery');
  });

  it('lets the first slot after a resume have its chance', async () => {
    const daily = { schedule: { times: '09:00' } };
    const { api, edit, live, portal, told } = await start({
      ...daily,
      state: 'paused',
    });
    portal.setTime('01-10 06:00');
    await edit('arr', daily);
    expect((await api.dashboard('arr')).verdict).toBe('stale');
    await live('5h', '1h');
    expect(told()).toBe('');
  });

  it('does not call a pause, a removal or an edited check a recovery', async () => {
    const checks = max => ({
      ...HOURLY,
      checks: { name: 'few', rows: { max } },
    });
    const { edit, live, portal, settle, syncCatalog, sweep } = await start(
      checks(0),
    );
    portal.declare('arr', checks(-1));
    await syncCatalog();
    await sweep();
    await settle();
    await edit('arr', { ...checks(-1), state: 'archived' });
    await live('2h', '1h');
    await edit('arr', checks(-1));
    portal.entities.delete('arr');
    await syncCatalog();
    await live('20m', '5m');
    expect(portal.inbox.map(({ type, title }) => `${type}, ${title}`)).toEqual([
      'alert, arr: check "few" failed',
      'closed, arr: it is archived, so it no longer alerts',
      'alert, arr: check "few" failed',
      'unmonitored, arr: no longer monitored',
    ]);
  });

  it('tells the owner of a removal or an invalid definition, whatever the routes', async () => {
    const alerts = { to: 'sales' };
    const { edit, live, portal, syncCatalog } = await start({ alerts });
    await edit('other', { alerts, shedule: 1 });
    portal.entities.delete('arr');
    await syncCatalog();
    await live('20m', '5m');
    expect(
      portal.inbox.map(({ type, recipient }) => [type, recipient]),
    ).toEqual([
      ['alert', 'group:default/sales'],
      ['alert', 'group:default/finance'],
      ['unmonitored', 'group:default/finance'],
    ]);
  });

  it('sends the recovery exactly to those who were told', async () => {
    const definition = to => ({ ...FAILING, alerts: { to, after: 1 } });
    const { edit, portal } = await start(definition('sales'));
    await edit('arr', definition('support'));
    await edit('arr', { ...HOURLY, alerts: { to: 'support' } });
    expect(
      portal.inbox.map(
        ({ type, recipient }) => `${type} ${recipient.split('/')[1]}`,
      ),
    ).toEqual([
      'alert sales',
      'alert support',
      'recovery sales',
      'recovery support',
    ]);
  });

  it('that reaches nobody says so, and goes to the admins', async () => {
    const { api, edit, live, portal } = await start(HOURLY, {
      admins: 'platform',
    });
    portal.unreachable.add('group:default/finance');
    await edit('arr', { shedule: 1 });
    await live('6m');
    expect(portal.inbox).toMatchObject([
      { type: 'alert', recipient: 'group:default/platform' },
    ]);
    expect(await api.incidents('arr')).toMatchObject([
      {
        reachedNobody: true,
        deliveries: [
          { state: 'pending', error: 'It has no members in the catalog' },
          { state: 'delivered' },
        ],
      },
    ]);

    await edit('arr', {});
    await live('30h', '3h');
    const [{ deliveries }] = await api.incidents('arr');
    expect(
      deliveries
        .filter(each => each.route.endsWith('finance'))
        .map(each => each.state),
    ).toEqual(['failed', 'skipped']);
  });

  it('is opened and told once by two replicas', async () => {
    const portal = await createPortal();
    portal.declare('ageing', { schedule: { times: '08:30' }, grace: '1m' });
    portal.declare('due', { schedule: { times: '10:00' } });
    const replicas = [await portal.start(), await portal.start()];
    portal.setTime('01-04 10:00');
    await Promise.all([...replicas, ...replicas].map(({ settle }) => settle()));
    expect(await replicas[0].api.runs('due')).toHaveLength(1);
    expect(portal.inbox).toMatchObject([
      { title: 'ageing: the data is stale' },
    ]);
  });

  describe('upstream', () => {
    const waits = { schedule: { times: '08:30' }, grace: '1m' };

    it('accounts for its stale dependants, but not while muted', async () => {
      const { api, edit, live, portal } = await start(waits);
      await edit('below', waits, { dependsOn: ['arr'], owner: 'sales' });
      await edit('above', waits);
      await edit('arr', waits, { dependsOn: ['above'] });
      await live('2h', '2h');
      expect(portal.inbox).toMatchObject([
        {
          title: 'above: the data is stale',
          lines: expect.arrayContaining([
            'It affects 2 dashboards downstream.',
          ]),
        },
      ]);

      await api.ok('put', `${pathOf('above')}/mute`, {
        until: iso('01-05 00:00'),
        reason: 'Known',
      });
      await live('1m');
      expect(portal.inbox.map(({ title }) => title).slice(1)).toEqual([
        'arr: the data is stale',
      ]);
    });

    it('covers nothing within a cycle', async () => {
      const { edit, live, told } = await start(waits);
      await edit('other', waits, { dependsOn: ['arr'] });
      await edit('arr', waits, { dependsOn: ['other'] });
      await live('2h', '2h');
      expect(told()).toBe('alert alert');
    });

    it('that is paused makes its dependant the one to alert', async () => {
      const { edit, live, portal } = await start({
        ...HOURLY,
        state: 'paused',
      });
      await edit(
        'below',
        { schedule: { every: '1d' } },
        { dependsOn: ['arr'] },
      );
      await live('2h', '1h');
      await edit('arr', HOURLY);
      await live('1h', '1h');
      expect(
        portal.inbox.map(({ type, title }) => `${type}, ${title}`),
      ).toEqual([
        'alert, below: an upstream is in trouble',
        'closed, below: an upstream problem remains',
      ]);
    });
  });
});
