import type { Knex } from 'knex';
import type { Row } from '../../platform/database/bulk';
import { anyOf } from '../../platform/database/clauses';
import { column, Table } from '../../platform/database/Table';
import { readRecursive } from '../../platform/database/transaction';
import { DependencyGraph, type Dependency } from './graph';

export const dependenciesTable = new Table<Dependency>('dependencies', {
  dashboardId: column.number,
  upstreamId: column.number,
  cyclic: column.flag,
  runs: column.flag,
});

export function getAllDependencies(db: Knex): Promise<Dependency[]> {
  return dependenciesTable.find(db);
}

/** Replaces the direct upstreams of some dashboards. */
export async function setDependencies(
  tx: Knex.Transaction,
  dashboardIds: number[],
  dependencies: Dependency[],
): Promise<void> {
  await dependenciesTable.where(tx, { dashboardId: dashboardIds }).delete();
  await dependenciesTable.insert(tx, dependencies);
}

export function getDependenciesOf(
  db: Knex,
  dashboardIds: number[],
): Promise<Dependency[]> {
  return dependenciesTable.find(db, { dashboardId: dashboardIds });
}

export function getDependenciesOn(
  db: Knex,
  upstreamId: number,
): Promise<Dependency[]> {
  return dependenciesTable.find(db, { upstreamId });
}

/** Loads the part of the graph that lies above, or below, some dashboards. */
export async function loadGraph(
  db: Knex,
  ids: number[],
  direction: 'above' | 'below',
): Promise<DependencyGraph> {
  const [from, to] =
    direction === 'above'
      ? ['dashboard_id', 'upstream_id']
      : ['upstream_id', 'dashboard_id'];
  const reach = db.raw(
    `select * from dependencies where ?
    union select dependencies.* from reach join dependencies on dependencies.${from} = reach.${to}`,
    [anyOf(db, from, ids)],
  );
  const rows: Row[] = ids.length
    ? await readRecursive(db, db.withRecursive('reach', reach).from('reach'))
    : [];
  return new DependencyGraph(rows.map(dependenciesTable.fromRow));
}

/** Everything downstream of some dashboards, at any depth. */
export async function dependantsOf(db: Knex, ids: number[]): Promise<number[]> {
  return [...(await loadGraph(db, ids, 'below')).upstreams.keys()];
}
