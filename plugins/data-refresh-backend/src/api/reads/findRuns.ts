import type { RunStatus } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { anyOf } from '../../platform/database/dialect';
import type { Row } from '../../platform/database/Table';
import { runsTable, type RunRecord } from '../../refresh/runs/RunRecord';

/** Runs, newest first, starting below the id `before`. */
export async function findRuns(
  db: Knex,
  dashboardIds: 'all' | number[],
  options: { status?: RunStatus[]; before?: number; limit: number },
): Promise<RunRecord[]> {
  const query = db('runs')
    .where({ purpose: 'refresh' })
    .orderBy('id', 'desc')
    .limit(options.limit);
  if (dashboardIds === 'all') {
    query.whereNotExists(
      db('status')
        .whereRaw('status.dashboard_id = runs.dashboard_id')
        .whereNotNull('status.removed_at'),
    );
  } else if (dashboardIds.length === 1) {
    // An equality lets the dashboard's index give the order too.
    query.where('dashboard_id', dashboardIds[0]);
  } else {
    query.where(anyOf(db, 'dashboard_id', dashboardIds));
  }
  if (options.status) {
    query.whereIn('runs.status', options.status);
  }
  if (options.before !== undefined) {
    query.where('id', '<', options.before);
  }
  const rows: Row[] = await query;
  return rows.map(runsTable.fromRow);
}
