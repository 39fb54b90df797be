import { pathOf } from './TestClient';

const HOURLY = { schedule: { every: '1h' } };

/** A portal of pushed dashboards, which go stale two hours after a good run unless they say otherwise. */
export async function startPushed(portal, dashboards, config = {}) {
  const declare = (
    name,
    { owner, dependsOn, metadata, location, ...refresh } = {},
  ) =>
    portal.declare(
      name,
      {
        source: 'push',
        datasets: undefined,
        ...(!refresh.deadline && HOURLY),
        ...refresh,
      },
      { owner, dependsOn, metadata, location },
    );
  Object.entries(dashboards).forEach(([name, terms]) => declare(name, terms));
  const replica = await portal.start({ admins: 'finance', ...config });

  let runs = 0;
  const run =
    status =>
    async (...names) => {
      for (const name of names) {
        await replica.api.report(name, { id: `run-${++runs}`, status });
      }
    };
  return {
    ...replica,
    portal,
    succeed: run('succeeded'),
    fail: run('failed'),
    async edit(name, terms) {
      declare(name, { ...dashboards[name], ...terms });
      await replica.syncCatalog();
    },
    /** Each verdict with the day and time at which it began, oldest first. */
    async verdicts(name) {
      const { items } = await replica.api.ok('get', `${pathOf(name)}/verdicts`);
      return items
        .reverse()
        .map(
          ({ verdict, from }) =>
            `${from.slice(8, 10)} ${from.slice(11, 16)} ${verdict}`,
        );
    },
  };
}
