import { readOpenIncidents, readRuns } from './gather';
import { declareEntities } from './dashboards';
import type { Evidence } from './Evidence';
import type { Round } from './rounds';
import { startReplicas, type World } from './world/withWorld';

const LONGEST_LULL_MS = 15_000;
const MIGRATIONS = 'select count(*) from knex_migrations';

/**
 * Upgrades in mid-run, by the changelog's steps: stops every replica, merges
 * the keys that the last release refuses, and starts all the new ones at once.
 */
export async function upgrade(
  world: World,
  round: Round,
): Promise<Evidence['upgrade']> {
  const { replicas, database, source, catalog, clock } = world;
  const asker = await source.nextAsker(AbortSignal.timeout(LONGEST_LULL_MS));
  // One does not stop in good order.
  await Promise.all(
    replicas.map(each =>
      each.end(each.index === (asker ?? 0) ? 'SIGKILL' : 'SIGTERM'),
    ),
  );
  const before = {
    at: clock.now(),
    runs: await readRuns(database),
    openIncidents: await readOpenIncidents(database),
  };
  const migrated = await database.number(MIGRATIONS);

  world.isReleased = false;
  await catalog.declare(declareEntities(round, false));
  await startReplicas(world);
  return {
    ...before,
    migrations: (await database.number(MIGRATIONS)) - migrated,
  };
}
