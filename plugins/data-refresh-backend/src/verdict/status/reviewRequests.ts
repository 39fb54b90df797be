import type { Knex } from 'knex';
import { uniq } from 'lodash';
import { column, Table } from '../../platform/database/Table';

const requestsTable = new Table('review_requests', {
  dashboardId: column.number,
});

/**
 * Has the incidents of some dashboards reviewed at the next sweep. This locks
 * no status, so it cannot deadlock with a transaction that holds others.
 */
export async function requestReviews(db: Knex, ids: number[]): Promise<void> {
  await requestsTable.insert(
    db,
    uniq(ids).map(dashboardId => ({ dashboardId })),
  );
}

export function findRequestedReviews(db: Knex): Promise<number[]> {
  return requestsTable.where(db).distinct().pluck('dashboard_id');
}

export async function clearReviewRequests(
  db: Knex,
  ids: number[],
): Promise<void> {
  await requestsTable.where(db, { dashboardId: ids }).delete();
}
