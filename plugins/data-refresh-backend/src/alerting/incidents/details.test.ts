import { range } from 'lodash';
import { BROKEN } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';

const PUSHED = { source: 'push', datasets: undefined };
const LIVE = { ...PUSHED, deadline: 'upstream' };
const RUNBOOK = 'https://wiki.example.com/orders';
const FAILED = {
  id: 1,
  status: 'failed',
  streams: [{ name: 'load', state: 'failed' }],
  message: 'bad value CANARY',
  url: 'https://ci.example.com/runs/1',
};

describePortal('an alert', createPortal => {
  it('names the task, the dashboards by tier, the run and the runbook, and no error text', async () => {
    const portal = await createPortal();
    portal.declare('orders', { ...PUSHED, runbook: RUNBOOK });
    range(11).forEach(n =>
      portal.declare(`a${n}`, LIVE, { dependsOn: ['orders'] }),
    );
    portal.declare('zenith', { ...LIVE, tier: 1 }, { dependsOn: ['orders'] });
    const { api, settle } = await portal.start();
    await api.report('orders', FAILED);
    await settle();

    expect(portal.inbox).toMatchObject([
      {
        lines: [
          '"load" failed in the tool that runs the refresh.',
          expect.stringMatching(/^Since/),
          'It affects 12 dashboards downstream.',
          expect.stringMatching(
            /^The dashboards are "zenith" \(tier 1\), "a0", .* and 2 more.$/,
          ),
        ],
        links: [
          { title: 'Runbook', url: RUNBOOK },
          { title: 'The failed run', url: FAILED.url },
        ],
      },
    ]);
    expect(JSON.stringify(portal.inbox)).not.toMatch(/CANARY|gist/);
    expect(await api.dashboard('orders')).toMatchObject({
      tier: 1,
      ownTier: 2,
      runbook: RUNBOOK,
      lastRun: { url: FAILED.url },
    });

    const body = { ...FAILED, url: 'data:text/html,x' };
    expect(
      (await api.send('post', `${pathOf('orders')}/reports`, { body })).status,
    ).toBe(400);
  });

  it('has error text with showErrors, on the routes that the definition names alone', async () => {
    const portal = await createPortal();
    portal.declare('orders', {
      ...PUSHED,
      alerts: { to: 'owner', showErrors: true },
    });
    const { api, settle } = await portal.start({
      ownerRoutes: { finance: 'group:default/all-hands' },
    });
    await api.report('orders', FAILED);
    await settle();
    expect(
      portal.inbox.map(each => [
        each.recipient,
        each.lines[0].includes('CANARY'),
      ]),
    ).toEqual([
      ['group:default/finance', true],
      ['group:default/all-hands', false],
    ]);
  });

  it("names the missing column, without the engine's words", async () => {
    const portal = await createPortal();
    portal.declare('arr', {
      ...BROKEN,
      schedule: { every: '1h' },
      alerts: { after: 1 },
    });
    await (await portal.start()).settle();
    expect(portal.inbox[0].lines[0]).toMatch(
      / needs it. The missing column is "no_such_column".$/,
    );
  });

  it('names only what its recipient would hear of anyway, since a policy can hide a dashboard from its readers', async () => {
    const portal = await createPortal();
    const below = (name, refresh, owner) =>
      portal.declare(
        name,
        { ...LIVE, ...refresh },
        { dependsOn: ['orders'], owner },
      );
    portal.declare('orders', PUSHED);
    below('owned', {}, 'finance');
    below('routed', { alerts: { to: 'finance' } }, 'sales');
    below('secret', { tier: 1, readers: ['everyone', 'finance'] }, 'board');
    const { api, settle } = await portal.start({ nameAffected: 'own' });
    await api.report('orders', FAILED);
    await settle();
    expect(portal.inbox[0].lines.at(-1)).toBe(
      'The dashboards are "owned", "routed" and 1 more.',
    );
  });

  it('in a digest lists the most important first, with what it affects and its runbook', async () => {
    const portal = await createPortal();
    const names = range(8).map(n => `t${n}`);
    names.forEach(name =>
      portal.declare(name, {
        ...PUSHED,
        runbook: name === 't7' ? RUNBOOK : undefined,
      }),
    );
    portal.declare('pack', { ...LIVE, tier: 1 }, { dependsOn: ['t7'] });
    const { api, settle, live } = await portal.start();
    for (const name of names) {
      await api.report(name, FAILED);
      await settle();
    }
    await live('1m');
    expect(portal.inbox.at(-1).lines.slice(1)).toEqual([
      `t7: the refresh is failing. It affects "pack" (tier 1). Runbook: ${RUNBOOK}`,
      't5: the refresh is failing',
      't6: the refresh is failing',
    ]);
  });
});
