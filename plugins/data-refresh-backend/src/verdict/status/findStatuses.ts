import type { Knex } from 'knex';
import { snakeCase } from 'lodash';
import { isBeyond, type Horizon } from '../../platform/database/stamps';
import { CLOCK_TOLERANCE } from './futureTimes';
import {
  statusTable,
  type Maintenance,
  type Status,
  type UnknownReads,
} from './Status';

export async function getStatuses(
  db: Knex,
  ids: number[],
): Promise<Map<number, Status>> {
  const statuses = await statusTable.find(db, { dashboardId: ids });
  return new Map(statuses.map(status => [status.dashboardId, status]));
}

/** The statuses that were written beyond a horizon, or else all of them. */
export function findUnseenStatuses(
  db: Knex,
  seen?: Horizon,
): Promise<Status[]> {
  return statusTable.read(
    statusTable.where(db).where(seen ? isBeyond(db, 'stamp', seen) : {}),
  );
}

/** The dashboards whose deadline has come, the longest overdue first. */
export function findDue(
  db: Knex,
  deadline:
    | 'nextRunAt'
    | 'nextCheckAt'
    | 'reviewAt'
    | 'pollAt'
    | 'removedAt'
    | 'maintenanceEndsAt'
    | 'changesAt',
  now: number,
): Promise<number[]> {
  const name = snakeCase(deadline);
  return statusTable
    .where(db)
    .where(name, '<=', now)
    .orderBy(name)
    .pluck('dashboard_id');
}

export function findOwed(db: Knex): Promise<number[]> {
  // Word for word as the index has it.
  return statusTable.where(db).whereRaw('run_owed').pluck('dashboard_id');
}

/** A subquery of the dashboards that run after upstream. */
export function selectFollowers(db: Knex): Knex.QueryBuilder {
  return statusTable
    .where(db)
    .where({ schedule: JSON.stringify({ after: 'upstream' }) })
    .select('dashboard_id');
}

/** A subquery of all statuses, for another table's query to join. */
export function selectStatuses(db: Knex): Knex.QueryBuilder {
  return statusTable.where(db);
}

export function findPlanAssignments(
  db: Knex,
): Promise<Pick<Status, 'dashboardId' | 'plan' | 'lapsesAt'>[]> {
  return statusTable.read(
    statusTable.where(db).whereNotNull('plan'),
    'dashboardId',
    'plan',
    'lapsesAt',
  );
}

/** The dashboards that were written at a time still to come, or not since a migration. */
export function findOutdated(db: Knex, now: number): Promise<number[]> {
  return statusTable
    .where(db, { writtenAt: null })
    .orWhere('written_at', '>', now + CLOCK_TOLERANCE)
    .pluck('dashboard_id');
}

export async function findUnknownReads(
  db: Knex,
): Promise<Map<number, UnknownReads>> {
  const rows = await statusTable.read(
    statusTable.where(db).whereNotNull('unknown_reads'),
    'dashboardId',
    'unknownReads',
  );
  return new Map(rows.map(row => [row.dashboardId, row.unknownReads!]));
}

export function findFailing(db: Knex): Promise<Status[]> {
  // Word for word as the index has it.
  return statusTable.read(
    statusTable.where(db, { kind: 'queried' }).whereRaw('failures > 0'),
  );
}

export async function findMaintenanceAssignments(
  db: Knex,
): Promise<Map<number, Maintenance>> {
  const rows = await statusTable.read(
    statusTable.where(db).whereNotNull('maintenance_ends_at'),
    'dashboardId',
    'maintenance',
  );
  return new Map(rows.map(row => [row.dashboardId, row.maintenance!]));
}
