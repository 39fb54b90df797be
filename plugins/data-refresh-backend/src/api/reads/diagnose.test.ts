import { range } from 'lodash';
import { BROKEN } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal, eventually } from '../../__testUtils__/TestPortal';

const failing = name => ({ name, rows: { min: 2 } });

describePortal('a diagnosis', createPortal => {
  async function start(refresh, upstream = {}) {
    const portal = await createPortal();
    portal.declare('orders', upstream);
    portal.declare('arr', refresh, { dependsOn: ['orders'] });
    const replica = await portal.start();
    const trouble = async () =>
      (await replica.api.ok('get', `${pathOf('arr')}/diagnosis`)).trouble;
    return { ...replica, trouble };
  }

  it('names a check that only warns', async () => {
    const checks = { ...failing('enough'), severity: 'warn' };
    const { trouble, run } = await start({ checks });

    await run('arr');
    expect(await trouble()).toEqual([
      { text: 'Check "enough" gave a warning.', check: 'enough' },
    ]);
  });

  it('names each failed check, and counts those past the twentieth', async () => {
    const names = range(22).map(n => `check-${n}`);
    const { trouble, run } = await start({ checks: names.map(failing) });
    await run('arr');
    expect(await trouble()).toEqual([
      ...names
        .slice(0, 20)
        .map(check => ({ check, text: `Check "${check}" did not pass.` })),
      { text: '2 more did not pass.' },
    ]);
  });

  it('leads to a failed run, and names the check that the verdict hides', async () => {
    const checks = { ...failing('enough'), blocking: true };
    const { trouble, run } = await start({ checks });
    const { id } = await run('arr');
    expect(await trouble()).toEqual([
      { runId: id, text: expect.stringContaining('was not published') },
      { check: 'enough', text: 'Check "enough" did not pass.' },
    ]);
  });

  it('says that an upstream is failing while it runs again', async () => {
    const { api, trouble, gate, run } = await start({}, BROKEN);
    await run('orders');
    gate.hold();
    await api.runNow('orders');
    await eventually(() => gate.held.length);
    expect(await trouble()).toEqual([
      {
        text: 'Upstream "orders" is failing.',
        entityRef: 'resource:default/orders',
      },
    ]);
  });
});
