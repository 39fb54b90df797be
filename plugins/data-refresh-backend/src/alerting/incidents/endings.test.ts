import { range } from 'lodash';
import { manifest, runResults } from '../../__testUtils__/dbtArtifacts';
import { BROKEN, sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { ALLOWED, describePortal } from '../../__testUtils__/TestPortal';
import { AirflowMock, airflowToolType } from '../../__testUtils__/tools';
import { startPagerDuty, startWebhook } from '../channels/__testUtils__';

const HOURLY = { schedule: { every: '1h' } };
const FAILING = { ...HOURLY, ...BROKEN, alerts: { after: 1 } };
const PUSHED = { source: 'push', datasets: undefined };
const LATE = { ...PUSHED, ...HOURLY };
const FEW = { name: 'few', rows: { max: 1 } };
const checked = (keys = {}, rows = 2) => ({
  ...HOURLY,
  ...sql(`from range(${rows})`),
  checks: [{ ...FEW, ...keys }],
});
const ROUTED = { alerts: { to: 'finance' } };

describePortal('the end of an incident', createPortal => {
  async function start(declare, config = {}) {
    const portal = await createPortal();
    await declare(portal);
    const replica = await portal.start(config);
    await replica.settle();
    return {
      ...replica,
      portal,
      told: () => portal.inbox.map(({ type, title }) => `${type}, ${title}`),
      async edit(...declaration) {
        portal.declare(...declaration);
        await replica.syncCatalog();
        await replica.settle();
      },
    };
  }

  // prettier-ignore
  it.each([
    ['recovery, arr: recovered', FAILING, HOURLY],
    ['recovery, arr: recovered', checked(), checked({}, 1)],
    ['recovery, arr: recovered', checked(), checked({ description: 'One row' }, 1)],
    ['recovery, arr: check "few" passes again', checked(ROUTED), checked(ROUTED, 1)],
    ['closed, arr: it is paused, so it no longer alerts', FAILING, { ...FAILING, state: 'paused' }],
    ['closed, arr: it is paused, so it no longer alerts', LATE, { ...LATE, state: 'paused' }],
    ['closed, arr: it is archived, so it no longer alerts', FAILING, { ...FAILING, state: 'archived' }],
    ['closed, arr: it is archived, so it no longer alerts', checked(ROUTED), { ...checked(ROUTED), state: 'archived' }],
    ['closed, arr: check "few" was removed', checked(), { ...checked(), checks: [] }],
    ['closed, arr: check "few" was removed', checked(), checked({ name: 'renamed', rows: { max: 2 } })],
    ['closed, arr: check "few" was removed', checked(ROUTED), { ...checked(), checks: [] }],
    ['closed, arr: check "few" was removed', checked({ blocking: true }), { ...checked(), checks: [] }],
    ['closed, arr: check "few" was changed', checked(), checked({ rows: { max: 2 } })],
    ['closed, arr: check "few" was lowered to a warning', checked(), checked({ severity: 'warn' })],
    ['closed, arr: check "few" now alerts a route of its own', checked(), checked({ alerts: { to: 'sales' } })],
    ['closed, arr: check "few" no longer has a route of its own', checked({ ...ROUTED, severity: 'warn' }), checked({ severity: 'warn' })],
    ['closed, arr: it no longer has a schedule', LATE, PUSHED],
    ['closed, arr: its schedule was loosened', LATE, { ...PUSHED, schedule: { every: '7d' } }],
    ['closed, arr: its schedule was loosened', LATE, { ...LATE, grace: '7d' }],
    ['closed, arr: its source or target was changed', FAILING, PUSHED],
    ['closed, arr: the definition is valid again', { shedule: 1 }, {}],
  ])('is told as %s (%#)', async (expected, before, after) => {
    const { api, edit, live, portal } = await start(each => each.declare('arr', before));
    await live('3h', '1h');
    const [{ key }] = portal.inbox;
    await edit('arr', after);
    await live('1h', '1h');

    const recovered = expected.startsWith('recovery');
    const thread = portal.inbox.filter(each => each.key === key);
    expect(thread.map(({ type, title }) => `${type}, ${title}`)).toEqual([expect.stringMatching(/^alert/), expected]);
    const ending = thread[1].lines[0];
    expect((await api.incidents('arr')).at(-1)).toMatchObject({ recovered, ending });
    expect(portal.events.map(each => each.eventPayload)).toContainEqual(
      expect.objectContaining({ change: 'closed', key, recovered, ending }),
    );
  });

  it('is a recovery when stale data is refreshed, also across a restart', async () => {
    const { live, portal, stop, told } = await start(each =>
      each.declare('arr', LATE),
    );
    await live('3h', '3h');
    await stop();
    const { api, settle } = await portal.start();
    await api.report('arr', { id: 1, status: 'succeeded' });
    await settle();
    expect(told()).toEqual([
      'alert, arr: the data is stale',
      'recovery, arr: recovered',
    ]);
  });

  it.each([
    [
      'recovery, arr: recovered',
      'orders',
      now => runResults(now, 'run --select orders', { orders: 'success' }),
    ],
    [
      'closed, arr: its failure no longer counts',
      'orders',
      now => manifest(now, ['users', 'test.a', 'test.b']),
    ],
    [
      'closed, arr: check "dbt: shop.a" was removed',
      'test.a',
      now => manifest(now, ['orders', 'users', 'test.b']),
    ],
  ])('of a dbt build is told as %s', async (expected, failed, artifact) => {
    const { api, live, portal, told } = await start(each =>
      each.declare('arr', PUSHED),
    );
    const nodes = {
      orders: 'success',
      users: 'success',
      'test.a': 'pass',
      'test.b': 'pass',
    };
    const broken = {
      ...nodes,
      [failed]: failed === 'orders' ? 'error' : 'fail',
    };
    for (const make of [
      now => runResults(now, 'build', nodes),
      now => runResults(now, 'build', broken),
      artifact,
    ]) {
      await api.ok('post', `${pathOf('arr')}/reports/dbt`, make(portal.now));
      await live('5m', '5m');
    }
    expect(told()).toEqual([expect.stringMatching(/^alert/), expected]);
  });

  it('says that the plan has lapsed', async () => {
    const { live, portal, told } = await start(
      each => each.declare('arr', LATE),
      {
        plans: { trial: { owners: 'finance', until: '2027-01-04' } },
      },
    );
    await live('2d', '12h');
    expect(told()).toContain(
      'closed, arr: its plan has lapsed, so it no longer alerts',
    );
    expect(portal.inbox.map(each => each.type)).not.toContain('recovery');
  });

  it('is no recovery while an upstream problem remains', async () => {
    const { edit, told } = await start(portal => {
      portal.declare('above', FAILING, { owner: 'sales' });
      portal.declare('arr', FAILING, { dependsOn: ['above'] });
    });
    await edit('arr', HOURLY, { dependsOn: ['above'] });
    expect(told().slice(2)).toEqual([
      'closed, arr: this trouble is over, but an upstream problem remains',
    ]);
  });

  it('is no recovery while a check with its own route fails on the new data', async () => {
    const { edit, told } = await start(each => each.declare('arr', FAILING));
    await edit('arr', checked({ alerts: { to: 'sales' } }));
    expect(told().slice(1)).toEqual([
      'closed, arr: this trouble is over, but other trouble remains',
      'alert, arr: check "few" failed',
    ]);
  });

  it('is no recovery when another target brings its own good runs', async () => {
    const airflow = await new AirflowMock(3).start();
    const watching = target => ({
      source: 'airflow',
      datasets: undefined,
      target,
    });
    const [old, other] = [airflow.addTarget(), airflow.addTarget()];
    try {
      const { live, portal, syncCatalog, told, watch } = await start(
        each => {
          airflow.now = () => each.now;
          each.toolTypes.push(airflowToolType);
          airflow.addRun(old, {
            status: 'failed',
            finishedAt: each.now - 1000,
          });
          airflow.addRun(other, {
            status: 'succeeded',
            finishedAt: each.now - 1000,
          });
          each.declare('arr', watching(old));
        },
        {
          sources: {
            airflow: {
              type: 'airflow',
              allowedLocations: ALLOWED,
              ...airflow.settings,
            },
          },
        },
      );
      portal.declare('arr', watching(other));
      await syncCatalog();
      await watch();
      await live('1m');
      expect(told()).toEqual([
        'alert, arr: the refresh is failing',
        'closed, arr: its source or target was changed',
      ]);
    } finally {
      await airflow.close();
    }
  });

  it('is no recovery in a digest unless all have recovered', async () => {
    const { api, edit, live, portal, told } = await start(each =>
      range(8).forEach(n => each.declare(`d${n}`, PUSHED)),
    );
    for (const n of range(8)) {
      await api.report(`d${n}`, { id: 1, status: 'failed' });
    }
    await live('2m');
    await api.report('d5', { id: 2, status: 'succeeded' });
    await api.report('d6', { id: 2, status: 'succeeded' });
    await edit('d7', { ...PUSHED, state: 'paused' });
    expect(told().slice(6)).toEqual(['closed, 2 of 3 dashboards recovered']);
    expect(portal.inbox[6].lines).toEqual([
      'd7: it is paused, so it no longer alerts',
      'd5: recovered',
      'd6: recovered',
    ]);
  });

  it('resolves the page and tells the webhook what it was, though it is no recovery', async () => {
    const [pager, hook] = [await startPagerDuty(), await startWebhook()];
    const definition = {
      ...FAILING,
      alerts: { after: 1, to: ['channel:pager', 'channel:hook'] },
    };
    try {
      const { edit } = await start(each => each.declare('arr', definition), {
        channels: {
          pager: {
            type: 'pagerduty',
            url: pager.url,
            routingKey: pager.routingKey,
          },
          hook: { type: 'webhook', url: hook.url, secret: hook.secret },
        },
      });
      expect([...pager.open]).toHaveLength(1);
      await edit('arr', { ...definition, state: 'paused' });
      expect([...pager.open]).toEqual([]);
      expect(hook.received.map(body => body.type)).toEqual([
        'data_refresh.alert',
        'data_refresh.closed',
      ]);
    } finally {
      await Promise.all([pager.close(), hook.close()]);
    }
  });
});
