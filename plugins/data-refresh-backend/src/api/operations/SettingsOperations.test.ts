import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';
import { iso } from '../../__testUtils__/times';

const URL = `${pathOf('arr')}/settings`;
const DAILY = { schedule: { times: '23:00' }, operators: 'support' };

describePortal('an override', createPortal => {
  async function start() {
    const portal = await createPortal();
    portal.declare('arr', DAILY);
    const replica = await portal.start();
    return {
      ...replica,
      portal,
      async edit(definition, options?) {
        portal.declare('arr', { ...DAILY, ...definition }, options);
        await replica.syncCatalog();
        return replica.api.dashboard('arr');
      },
    };
  }

  it('takes effect at once, says who and when, and can be reverted', async () => {
    const { api } = await start();
    const schedule = {
      days: 'Tue, Fri',
      times: ['7:15', '1pm'],
      timezone: 'Europe/Paris',
    };
    expect(await api.ok('patch', URL, { schedule })).toMatchObject({
      overridden: true,
      nextRunAt: iso('01-05 06:15'),
      settings: {
        schedule: {
          value: { days: ['tue', 'fri'], times: ['07:15', '13:00'] },
          catalog: { times: ['23:00'] },
          override: { by: 'user:default/finance', at: iso('01-04 08:00') },
        },
        state: { override: null },
      },
    });
    expect((await api.ok('patch', URL, { state: 'paused' })).verdict).toBe(
      'paused',
    );
    expect(await api.ok('patch', URL, { state: null })).toMatchObject({
      state: 'active',
      overridden: true,
    });
    expect(await api.ok('delete', URL)).toMatchObject({
      overridden: false,
      nextRunAt: iso('01-04 23:00'),
    });
  });

  it('outlasts other edits and a typo, but not a change to its own key or a move', async () => {
    const { api, edit } = await start();
    await api.ok('patch', URL, { schedule: { every: '1h' }, state: 'paused' });
    expect(await edit({ shedule: 1 })).toMatchObject({
      state: 'paused',
      needsAttention: false,
    });
    expect(await edit({ grace: '1h' })).toMatchObject({
      schedule: { every: '1h' },
      state: 'paused',
    });
    expect(await edit({ schedule: 'manual' })).toMatchObject({
      schedule: 'manual',
      state: 'paused',
    });
    const location = 'url:https://git.example.com/acme/analytics/moved.yaml';
    expect((await edit({}, { location })).overridden).toBe(false);
  });

  it('sends alerts elsewhere', async () => {
    const { api, live, portal } = await start();
    await api.ok('patch', URL, { alerts: { to: 'sales' } });
    await live('3d', '3d');
    expect(portal.inbox).toMatchObject([{ recipient: 'group:default/sales' }]);
  });

  it('is for owners, and names what is wrong with it', async () => {
    const { api } = await start();
    expect(
      (
        await api
          .as('support')
          .send('patch', URL, { body: { state: 'paused' } })
      ).status,
    ).toBe(403);
    for (const [body, message] of [
      [{ schedule: { times: '25:00' } }, 'schedule.times'],
      [{ schedule: { after: 'upstream' } }, 'set in the catalog'],
      [
        { state: 'paused', alerts: { to: 'channel:nowhere' } },
        'Unknown channel',
      ],
      [{ stat: 'paused' }, 'stat'],
    ]) {
      const reply = await api.send('patch', URL, { body });
      expect([reply.status, reply.body.error.message]).toEqual([
        400,
        expect.stringContaining(message),
      ]);
    }
    expect((await api.dashboard('arr')).overridden).toBe(false);
  });
});
