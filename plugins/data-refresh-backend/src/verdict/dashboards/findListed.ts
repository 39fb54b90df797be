import type { Knex } from 'knex';
// eslint-disable-next-line no-restricted-syntax -- one query, so that both rows are of the same moment
import { statusTable, type Status } from '../status/Status';
import type { Row } from '../../platform/database/bulk';
import type { Filter } from '../../platform/database/Table';
import { dashboardsTable, type DashboardRecord } from './DashboardRecord';

/** A dashboard that is in the catalog now. */
export interface Listed {
  dashboard: DashboardRecord;
  status: Status;
}

function selectWithStatus(
  db: Knex,
  filter: Filter<DashboardRecord>,
): Knex.QueryBuilder {
  return dashboardsTable.where(db, filter).join('status', 'dashboard_id', 'id');
}

function selectListed(
  db: Knex,
  filter: Filter<DashboardRecord>,
): Knex.QueryBuilder {
  return selectWithStatus(db, filter).whereNull('removed_at');
}

function toListed(row: Row): Listed {
  return {
    dashboard: dashboardsTable.fromRow(row),
    status: statusTable.fromRow(row),
  };
}

export async function findListed(
  db: Knex,
  filter: Filter<DashboardRecord>,
): Promise<Listed[]> {
  const rows: Row[] = await selectListed(db, filter);
  return rows.map(toListed);
}

/** Also finds the dashboards that have left the catalog and would get their history back. */
export async function findListedOrMissing(
  db: Knex,
  filter: Filter<DashboardRecord>,
): Promise<Listed[]> {
  const rows: Row[] = await selectWithStatus(db, {
    ...filter,
    setAside: false,
    purged: false,
  });
  return rows.map(toListed);
}

/** The targets to poll, as JSON. Those with a run in flight come first, since someone may be waiting. */
export function findDueTargets(
  db: Knex,
  source: string,
  now: number,
  limit: number,
): Promise<string[]> {
  return selectListed(db, { source })
    .where('poll_at', '<=', now)
    .orderByRaw('active_run_id is null, poll_at')
    .limit(limit)
    .pluck('target');
}
