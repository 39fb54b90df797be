import type { RunnerSummary } from 'backstage-plugin-data-refresh-common';
import { countBy, difference, uniq } from 'lodash';
import type { Context } from '../../platform/Context';
import { ALIVE_WITHIN, getRunners } from '../../refresh/runs/runners';
import { toIso } from '../../platform/time';

/** The replicas and gateways that have been heard from, and the gateways that have not. */
export async function listRunners({
  db,
  clock,
  sources,
}: Context): Promise<RunnerSummary[]> {
  const runners = await getRunners(db);
  const running = countBy(
    await db('runs').where({ status: 'running' }).pluck('runner'),
  );
  const expected = uniq(
    [...sources.values()].flatMap(source => source.runner ?? []),
  );
  const absent = difference(
    expected,
    runners.map(runner => runner.gateway ?? ''),
  );

  return [
    ...runners.map(({ name, gateway, maxParallel, lastSeenAt }) => ({
      name,
      gateway,
      maxParallel,
      alive: clock() - lastSeenAt < ALIVE_WITHIN,
      lastSeenAt: toIso(lastSeenAt),
      running: running[name] ?? 0,
    })),
    ...absent.map(name => ({
      name,
      gateway: name,
      maxParallel: null,
      alive: false,
      lastSeenAt: null,
      running: 0,
    })),
  ];
}
