import type { Knex } from 'knex';
import {
  dashboardsTable,
  type DashboardRecord,
} from '../dashboards/DashboardRecord';
import { anyOf } from '../database/dialect';
import type { Row } from '../database/Table';
import { statusTable, type Status } from '../status/Status';

/** A dashboard that is in the catalog now. */
export interface Listed {
  dashboard: DashboardRecord;
  status: Status;
}

/** The refs of the dashboards that a read may touch. */
export type Scope = 'all' | readonly string[];

/** Where every read starts, so that none can reach past its scope. */
export function selectListed(db: Knex, scope: Scope): Knex.QueryBuilder {
  const query = db('status')
    .join('dashboards', 'dashboards.id', 'status.dashboard_id')
    .whereNull('status.removed_at');
  return scope === 'all'
    ? query
    : query.where(anyOf(db, 'dashboards.entity_ref', scope));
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
