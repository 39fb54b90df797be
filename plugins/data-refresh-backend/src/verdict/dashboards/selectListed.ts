import type { Knex } from 'knex';
import type { Listed } from '../board/BoardView';
import { dashboardsTable } from './DashboardRecord';
import { anyOf } from '../../platform/database/dialect';
import type { Row } from '../../platform/database/Table';
import { statusTable } from '../status/Status';

/** The dashboards that are in the catalog, all of them or those with some refs. */
export function selectListed(
  db: Knex,
  scope: 'all' | Iterable<string>,
): Knex.QueryBuilder {
  const query = db('status')
    .join('dashboards', 'dashboards.id', 'status.dashboard_id')
    .whereNull('status.removed_at');
  return scope === 'all'
    ? query
    : query.where(anyOf(db, 'dashboards.entity_ref', [...scope]));
}

export async function fetchListed(query: Knex.QueryBuilder): Promise<Listed[]> {
  const rows: Row[] = await query.select('status.*', 'dashboards.*');
  return rows.map(row => ({
    dashboard: dashboardsTable.fromRow(row),
    status: statusTable.fromRow(row),
  }));
}

export function getListed(db: Knex, ids: number[]): Promise<Listed[]> {
  return fetchListed(
    selectListed(db, 'all').where(anyOf(db, 'dashboards.id', ids)),
  );
}
