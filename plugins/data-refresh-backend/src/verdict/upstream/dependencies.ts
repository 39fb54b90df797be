import type { Knex } from 'knex';
import { chunk, uniq } from 'lodash';
import { anyOf } from '../../platform/database/dialect';
import { BATCH_SIZE } from '../../platform/database/inBatches';
import { Table, type Row } from '../../platform/database/Table';
import { walker, type Dependency, type Relative } from './graph';

const dependenciesTable = new Table<Dependency>({
  dashboardId: 'number',
  upstreamId: 'number',
  cyclic: 'boolean',
});

export async function getAllDependencies(db: Knex): Promise<Dependency[]> {
  const rows: Row[] = await db('dependencies');
  return rows.map(dependenciesTable.fromRow);
}

/** Replaces the direct upstreams of some dashboards. */
export async function setDependencies(
  tx: Knex.Transaction,
  dashboardIds: number[],
  dependencies: Dependency[],
): Promise<void> {
  await tx('dependencies')
    .where(anyOf(tx, 'dashboard_id', dashboardIds))
    .delete();
  for (const batch of chunk(dependencies, BATCH_SIZE)) {
    await tx('dependencies').insert(batch.map(dependenciesTable.toRow));
  }
}

async function reachable(
  db: Knex,
  ids: number[],
  direction: 'up' | 'down',
): Promise<Dependency[]> {
  const [from, to] =
    direction === 'up'
      ? ['dashboard_id', 'upstream_id']
      : ['upstream_id', 'dashboard_id'];
  const rows: Row[] = ids.length
    ? await db
        .withRecursive(
          'reach',
          db.raw(
            `select * from dependencies where ?
             union
             select dependencies.* from reach
             join dependencies on dependencies.${from} = reach.${to}`,
            [anyOf(db, from, ids)],
          ),
        )
        .from('reach')
    : [];
  return rows.map(dependenciesTable.fromRow);
}

/** Loads the part of the graph that some dashboards reach one way, to walk it. */
export async function loadRelatives(
  db: Knex,
  ids: number[],
  direction: 'up' | 'down',
): Promise<(id: number) => Relative[]> {
  return walker(await reachable(db, ids, direction), direction);
}

/** Everything downstream of some dashboards, at any depth. */
export async function dependantsOf(db: Knex, ids: number[]): Promise<number[]> {
  return uniq((await reachable(db, ids, 'down')).map(each => each.dashboardId));
}
