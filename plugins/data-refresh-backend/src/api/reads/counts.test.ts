import { mockCredentials } from '@backstage/backend-test-utils';
import { actionsRegistryServiceMock } from '@backstage/backend-test-utils/alpha';
import fc from 'fast-check';
import { map, sum } from 'lodash';
import { BROKEN } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal, FILES } from '../../__testUtils__/TestPortal';

const pushed = (source, refresh = {}) => ({
  source,
  datasets: undefined,
  ...refresh,
});
const HOURLY = { schedule: { every: '1h' } };

const CONFIG = {
  admins: 'platform',
  sources: { files: FILES, other: FILES },
  plans: { a: { owners: 'finance' }, b: { owners: 'sales' } },
};

const DEFINITIONS = [
  pushed('push', HOURLY),
  pushed('push', { schedule: { every: '1d' } }),
  pushed('push', { ...HOURLY, checks: [{ name: 'some', rows: { min: 1 } }] }),
  pushed('push'),
  { ...HOURLY, ...BROKEN },
  { ...HOURLY, ...BROKEN, source: 'other' },
  { shedule: 1 },
];

const SIZE = 24;
const place = fc.nat(SIZE - 1);

const declarations = fc.array(
  fc.record({
    refresh: fc.constantFrom(...DEFINITIONS),
    owner: fc.constantFrom('finance', 'sales', 'support'),
    upstreams: fc.uniqueArray(place, { maxLength: 1 }),
  }),
  { minLength: SIZE, maxLength: SIZE },
);

/** What happens between two looks at the counts. */
const round = fc.record({
  wait: fc.constantFrom('1m', '3h'),
  suspended: fc.subarray(['a', 'b']),
  states: fc.array(
    fc.tuple(place, fc.constantFrom('active', 'paused', 'archived')),
    { minLength: 6, maxLength: 6 },
  ),
  reports: fc.array(
    fc.tuple(
      place,
      fc.record({
        status: fc.constantFrom('succeeded', 'succeeded', 'failed', 'running'),
        rowsLanded: fc.nat(1),
      }),
    ),
    { minLength: 16, maxLength: 16 },
  ),
});

describePortal('the counts', createPortal => {
  it('leave out a failing dashboard that is paused or archived, which its state finds', async () => {
    const portal = await createPortal();
    ['active', 'paused', 'archived'].forEach(name =>
      portal.declare(name, BROKEN),
    );
    const { api, run } = await portal.start();
    for (const state of ['active', 'paused', 'archived']) {
      await run(state);
      await api.ok('patch', `${pathOf(state)}/settings`, { state });
      expect(
        await api.names(`state=${state}&verdict=failing&search=${state}`),
      ).toEqual([state]);
    }

    expect(await api.summary()).toMatchObject({
      counts: { failing: 3 },
      states: { active: 1, paused: 1, archived: 1 },
      attention: { total: 1, counts: { failing: 1 } },
    });
    expect(await api.names('state=paused,archived&sort=name')).toEqual([
      'archived',
      'paused',
    ]);
    expect((await api.ok('get', '/sources')).items).toMatchObject([
      { dashboards: 3, failing: 1 },
    ]);
  });

  it.each([1, 2, 3])(
    'agree on every surface, and with the lists that they lead to (seed %i)',
    async seed => {
      const [[declared, rounds]] = fc.sample(
        fc.tuple(declarations, fc.array(round, { minLength: 4, maxLength: 4 })),
        { seed, numRuns: 1, unbiased: true },
      );
      const portal = await createPortal();
      declared.forEach(({ refresh, owner, upstreams }, at) =>
        portal.declare(`d${at}`, refresh, {
          owner,
          dependsOn: upstreams
            .filter(each => each !== at)
            .map(each => `d${each}`),
        }),
      );
      const linked = declared.flatMap((_, at) => (at % 2 ? `d${at}` : []));
      portal.entities.set('shop', {
        apiVersion: 'backstage.io/v1alpha1',
        kind: 'Component',
        metadata: {
          name: 'shop',
          namespace: 'default',
          annotations: { 'data-refresh/dashboards': linked.join() },
        },
      });
      const replica = await portal.start(CONFIG);
      const api = replica.api.as('platform');
      const registry = actionsRegistryServiceMock();
      replica.registerActions(registry);

      /** Holds each count of a scope to the list that it leads to, and gives the summary. */
      async function check(entity) {
        const scope = entity ? `entity=${entity}` : '';
        const summary = await api.summary(scope);
        const { attention } = summary;
        const { items: sources } = await api.ok('get', `/sources?${scope}`);
        const each = (counts, filter) =>
          Object.entries(counts).map(([key, count]) => [
            `${filter}=${key}`,
            count,
          ]);
        const counted = Object.fromEntries([
          ['', summary.total],
          ['inProgress=true', summary.inProgress],
          ['needsAttention=true', attention.total],
          ...each(attention.counts, 'needsAttention=true&verdict'),
          ...each(summary.counts, 'verdict'),
          ...each(summary.states, 'state'),
          ...['a', 'b'].map(plan => [
            `stoppedBy=${plan}`,
            summary.lapses.find(lapse => lapse.plan === plan)?.dashboards ?? 0,
          ]),
          ...sources.flatMap(({ name, dashboards, failing }) => [
            [`source=${name}`, dashboards],
            [`source=${name}&verdict=failing&needsAttention=true`, failing],
          ]),
        ]);
        const listed = {};
        for (const filter of Object.keys(counted)) {
          listed[filter] = (
            await api.ok('get', `/dashboards?${scope}&${filter}`)
          ).items.length;
        }
        expect(listed).toEqual(counted);
        expect(sum(Object.values(attention.counts))).toBe(attention.total);
        expect(sum(map(sources, 'failing'))).toBe(attention.counts.failing);

        const { output } = await registry.invoke({
          id: 'test:list-refresh-problems',
          input: { entity },
          credentials: mockCredentials.user('user:default/platform'),
        });
        expect(output.total).toBe(attention.total);
        expect(map(output.items.slice(0, 3), 'entityRef')).toEqual(
          map(attention.items, 'entityRef'),
        );
        return summary;
      }

      const summaries = [];
      for (const [
        id,
        { wait, suspended, states, reports },
      ] of rounds.entries()) {
        await replica.work();
        for (const [at, report] of reports) {
          if (declared[at].refresh.source === 'push') {
            await api.report(`d${at}`, { id, ...report });
          }
        }
        for (const [at, state] of states) {
          if (!declared[at].refresh.shedule) {
            await api.ok('patch', `${pathOf(`d${at}`)}/settings`, { state });
          }
        }
        for (const plan of ['a', 'b']) {
          const url = `/plans/${plan}/suspension`;
          await (suspended.includes(plan)
            ? api.ok('put', url, { reason: 'Unpaid' })
            : api.ok('delete', url));
        }
        portal.pass(wait);

        await check('component:default/shop');
        const summary = await check(undefined);
        const points = await replica.metrics.collect();
        const gauge = name =>
          Object.fromEntries(
            points
              .filter(point => point.name === name)
              .map(point => [point.verdict, point.value]),
          );
        expect(gauge('data_refresh.attention')).toEqual(
          summary.attention.counts,
        );
        expect(gauge('data_refresh.dashboards')).toEqual(summary.counts);
        summaries.push(summary);
      }

      // The history met the cases in which counting by verdict alone goes wrong.
      expect(
        summaries.some(
          each => each.counts.failing > each.attention.counts.failing,
        ),
      ).toBe(true);
      expect(
        summaries.some(
          each => sum(map(each.lapses, 'dashboards')) > each.counts.plan_lapsed,
        ),
      ).toBe(true);
    },
    120_000,
  );
});
