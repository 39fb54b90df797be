import { range } from 'lodash';
import { z } from 'zod';
import { item, list } from '../__testUtils__/projects';
import { describePortal } from '../__testUtils__/TestPortal';
import { at } from '../__testUtils__/times';

const CONFIG = {
  projects: { shop: { type: 'dbt', owner: 'finance', owners: { s: 'sales' } } },
};
const ITEMS = [
  ...range(3).map(index => item(`t${index}`, { owners: ['s'] })),
  item('mistaken', { schedule: 'hourly' }),
  item('off', { type: 'job', switchedOff: true }),
];

describePortal('a first import', createPortal => {
  async function setUp() {
    const portal = await createPortal();
    const replica = await portal.start(CONFIG);
    await list(portal, 'shop', ITEMS);
    await replica.discover();
    const report = (name, status) =>
      replica.api.ok('post', `/dashboards/resource/shop/${name}/reports`, {
        id: String(portal.now),
        status,
      });
    const told = () =>
      portal.inbox.splice(0).map(each => `${each.recipient} ${each.title}`);
    return { portal, replica, report, told };
  }

  it('sends one summary, and alerts only of new trouble and of what lasts a day', async () => {
    const { portal, replica, report, told } = await setUp();
    await report('t0', 'failed');
    await report('t1', 'failed');
    await replica.settle();
    await (await portal.start(CONFIG)).live('2h', '1h');
    expect(portal.inbox[0].lines).toEqual([
      'Paused, because the tool has them switched off: 1.',
      expect.stringContaining('In need of attention: 3.'),
      'mistaken: invalid',
      't0: failing',
      't1: failing',
      expect.any(String),
    ]);
    expect(told()).toEqual([
      'group:default/finance Project shop: found 4 tables and 1 job',
    ]);

    await report('t1', 'succeeded');
    await replica.live('1h', '1h');
    expect(told()).toEqual([]);
    for (const name of ['t1', 't2']) {
      await report(name, 'failed');
      await replica.live('1h', '1h');
      expect(told()).toEqual([
        `group:default/sales ${name}: the refresh is failing`,
      ]);
    }

    await replica.live('20h', '10h');
    expect(told().sort()).toEqual([
      'group:default/finance mistaken: the definition is invalid',
      'group:default/sales t0: the refresh is failing',
    ]);
  });

  it('waits until a tool has been asked about each job', async () => {
    const portal = await createPortal();
    const refresh = { kind: 'watched', target: { id: 1 } };
    portal.toolTypes.push({
      type: 'tool',
      settingsSchema: z.object({}),
      targetSchema: z.object({ id: z.number() }),
      secrets: () => [],
      signIn: async () => ({
        discover: async () => ({
          items: [item('load', { type: 'job', refresh })],
          complete: true,
        }),
        listRuns: async () => [
          { id: '1', status: 'failed', finishedAt: at('01-04 07:00') },
        ],
        getRun: async () => undefined,
        getSchedule: async () => ({ switchedOff: false }),
      }),
    });
    const replica = await portal.start({
      sources: { tool: { type: 'tool', allowedLocations: [] } },
      projects: { etl: { type: 'tool', source: 'tool', owner: 'finance' } },
    });
    await replica.discover();
    await replica.live('30m', '10m');
    expect(portal.inbox).toMatchObject([
      { type: 'notice', lines: expect.arrayContaining(['load: failing']) },
    ]);
  });

  it('waits for the catalog, but holds alerts back for half an hour at most', async () => {
    const { portal, replica, told } = await setUp();
    await list(portal, 'shop', [item('late')], { complete: false });
    await replica.publishEntities();
    await replica.live('29m', '29m');
    expect(told()).toEqual([]);
    await replica.live('1m');
    expect(told()).toEqual([expect.stringContaining('Project shop: found')]);
  });

  it('is followed by news of a removal, unless the project has given up a healthy table', async () => {
    const { portal, replica, report, told } = await setUp();
    await replica.live('2m');
    await report('t1', 'failed');
    await replica.live('2m');
    told();
    await list(portal, 'shop', ITEMS.slice(2));
    await replica.discover();
    await replica.live('30m', '10m');
    expect(told()).toEqual([
      expect.stringMatching(/sales t1: no longer monitored/),
    ]);

    portal.entities.delete('provided resource:shop/t2');
    await replica.syncCatalog();
    await replica.live('30m', '10m');
    expect(told()).toEqual([
      expect.stringMatching(/sales t2: no longer monitored/),
    ]);
  });
});
