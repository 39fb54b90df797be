import { sourceOver } from '../query/sources/tables/sourceOver';
import { ALLOWED, FILES } from './TestPortal';

export const ON_WAREHOUSE = {
  source: 'warehouse',
  schedule: { times: ['08:01'] },
  monitors: 'off',
};

/**
 * Starts a replica whose source `warehouse` fails every query with `warehouse.fault`
 * while that is set, and has DuckDB answer otherwise. Dashboards have had their first run.
 */
export async function withWarehouse(portal, dashboards, config = {}) {
  const warehouse = { fault: undefined, queries: [] };
  async function start(more = {}) {
    const replica = await portal.start({
      admins: ['group:default/platform'],
      sources: {
        files: FILES,
        warehouse: {
          type: 'postgres',
          url: 'postgres://reader@warehouse.invalid/shop',
          allowedLocations: ALLOWED,
        },
      },
      ...config,
      ...more,
    });
    const refresh = replica.gate.refresh.bind(replica.gate);
    replica.gate.refresh = async request => {
      if (request.source.type.type !== 'postgres') {
        return refresh(request);
      }
      warehouse.queries.push(request.datasets[0].sql);
      return warehouse.fault
        ? { ok: false, failure: { class: warehouse.fault } }
        : refresh({ ...request, source: sourceOver('warehouse', [], 'UTC') });
    };
    return replica;
  }
  dashboards.forEach(each => portal.declare(...each));
  const replica = await start();
  await replica.live('1m');
  return {
    ...replica,
    portal,
    warehouse,
    start,
    /** The messages since the last call. */
    told: () =>
      portal.inbox.splice(0).map(({ type, title }) => `${type}, ${title}`),
    verdicts: async () =>
      (await replica.api.ok('get', '/dashboards?sort=name')).items.map(
        each => each.verdict,
      ),
  };
}
