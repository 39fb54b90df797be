import type { RunStatus } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import type { Row } from '../database/Table';
import { runsTable, type RunRecord } from '../runs/RunRecord';
import { selectListed, type Scope } from './Listed';

/** Runs, newest first, starting below the id `before`. */
export async function findRuns(
  db: Knex,
  scope: Scope,
  options: { status?: RunStatus[]; before?: number; limit: number },
): Promise<RunRecord[]> {
  const query = db('runs')
    .where({ purpose: 'refresh' })
    .orderBy('id', 'desc')
    .limit(options.limit);
  if (scope === 'all') {
    query.whereNotExists(
      db('status')
        .whereRaw('status.dashboard_id = runs.dashboard_id')
        .whereNotNull('status.removed_at'),
    );
  } else {
    // With one dashboard, an equality lets its index give the order too.
    query.where(
      'dashboard_id',
      scope.length === 1 ? '=' : 'in',
      selectListed(db, scope).select('dashboards.id'),
    );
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
