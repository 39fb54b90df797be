import { sql } from '../../__testUtils__/entities';
import { describePortal } from '../../__testUtils__/TestPortal';

const GRAIN = { name: 'one-row', dataset: 'main', grain: 'n' };
const DOUBLED = sql('select unnest([1, 1]) as n');

describePortal('the alerts of checks', createPortal => {
  async function start(checks, definition = DOUBLED) {
    const portal = await createPortal();
    const declare = (declared, keys = {}) =>
      portal.declare('arr', {
        schedule: { every: '1h' },
        ...definition,
        checks: declared,
        ...keys,
      });
    declare(checks);
    const replica = await portal.start();
    await replica.settle();
    return {
      ...replica,
      portal,
      told: () =>
        portal.inbox
          .splice(0)
          .map(({ type, recipient }) => `${type} ${recipient.split('/')[1]}`)
          .sort(),
      async edit(...edited) {
        declare(...edited);
        await replica.syncCatalog();
      },
    };
  }

  it.each([
    ['an error', {}, ['finance']],
    ['a warning', { severity: 'warn' }, ['finance']],
    [
      'a check with its own route',
      { alerts: { to: 'support' } },
      ['finance', 'support'],
    ],
  ])(
    'are not repeated after Publish anyway, for %s',
    async (_, keys, teams) => {
      const { api, edit, live, run, settle, told } = await start({
        ...GRAIN,
        blocking: true,
        ...keys,
      });
      await live('2m');
      expect(told()).toEqual(teams.map(team => `alert ${team}`));
      expect(await api.checks('arr')).toMatchObject([{ unpublished: true }]);

      await run('arr', { waiveBlocking: true });
      await settle();
      await live('3h', '20m');
      expect((await api.dashboard('arr')).failure.class).toBe('check_blocked');
      expect(told()).toEqual([]);
      expect(await api.checks('arr')).toMatchObject([
        { state: 'failed', unpublished: false },
      ]);

      await edit({ ...GRAIN, blocking: true, ...keys }, sql('select 1 as n'));
      await settle();
      expect(told()).toEqual(teams.map(team => `recovery ${team}`));
    },
  );

  it('say nothing of a new check that passes in place of a failed one', async () => {
    const { edit, portal, settle, told } = await start(GRAIN);
    expect(told()).toEqual(['alert finance']);
    await edit({ name: 'enough', rows: { min: 1 } });
    await settle();
    expect(portal.inbox).toMatchObject([
      { title: 'arr: check "one-row" was removed' },
    ]);
  });

  it('end in a recovery when a renamed check passes', async () => {
    const { edit, portal, settle } = await start(GRAIN);
    await edit({ ...GRAIN, name: 'unique' }, sql('select 1 as n'));
    portal.pass('1h');
    await settle();
    await settle();
    expect(portal.inbox.at(-1)).toMatchObject({
      type: 'recovery',
      title: 'arr: recovered',
    });
  });

  it('give a scheduled check time to run when its dashboard leaves the archive', async () => {
    const check = { name: 'c', exists: 'select 1', schedule: { every: '5m' } };
    const { edit, portal, settle, told } = await start(
      check,
      sql('select 1 as n'),
    );
    await edit(check, { state: 'archived' });
    portal.pass('30m');
    await edit(check);
    await settle();
    expect(told()).toEqual([]);
  });
});
