import { followsUpstream } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { groupBy } from 'lodash';
import { anyOf } from '../../platform/database/dialect';
import type { LockedStatuses } from '../status/reconcile';

const FOLLOWS = { schedule: JSON.stringify({ after: 'upstream' }) };

export function findAllFollowers(db: Knex): Promise<number[]> {
  return db('status').where(FOLLOWS).pluck('dashboard_id');
}

/** The dashboards that run after any of these. */
export function findFollowers(
  db: Knex,
  ...upstreamIds: number[]
): Promise<number[]> {
  return db('dependencies')
    .join('status', 'status.dashboard_id', 'dependencies.dashboard_id')
    .where(anyOf(db, 'upstream_id', upstreamIds))
    .where(FOLLOWS)
    .distinct()
    .pluck('dependencies.dashboard_id');
}

/**
 * Tells those of some locked dashboards that run after upstream how recent their
 * upstreams are. `refreshedIds` may have just refreshed, in this transaction.
 */
export async function updateFollowers(
  locked: LockedStatuses,
  ids: number[],
  ...refreshedIds: number[]
): Promise<void> {
  const { tx } = locked;
  const followers = ids.filter(id => followsUpstream(locked.get(id).schedule));
  if (followers.length === 0) {
    return;
  }
  const rows: { id: number; upstream_id: number; at: string | null }[] =
    await tx('dependencies')
      .join('status', 'status.dashboard_id', 'dependencies.upstream_id')
      .where(anyOf(tx, 'dependencies.dashboard_id', followers))
      .select(
        'dependencies.dashboard_id as id',
        'upstream_id',
        'last_success_at as at',
      );
  const upstreams = groupBy(rows, 'id');

  for (const id of followers) {
    const times = (upstreams[id] ?? []).map(row =>
      refreshedIds.includes(row.upstream_id)
        ? (locked.get(row.upstream_id).lastSuccessAt ?? -Infinity)
        : Number(row.at ?? -Infinity),
    );
    const oldest = Math.min(...times);
    const upstreamAt = Number.isFinite(oldest) ? oldest : null;
    if (upstreamAt !== locked.get(id).upstreamAt) {
      locked.record(id, { type: 'upstreamRefreshed', upstreamAt });
    }
  }
}
