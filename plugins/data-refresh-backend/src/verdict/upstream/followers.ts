import { followsUpstream } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { map } from 'lodash';
import { getStatuses, selectFollowers } from '../status/findStatuses';
import type { LockedStatuses } from '../status/reconcile';
import { dependenciesTable } from './dependencies';
import { DependencyGraph } from './graph';

/** The dashboards that run after any of these. */
export function findFollowers(
  db: Knex,
  upstreamIds: number[],
): Promise<number[]> {
  return dependenciesTable
    .where(db, { upstreamId: upstreamIds })
    .whereIn('dashboard_id', selectFollowers(db))
    .distinct()
    .pluck('dashboard_id');
}

/**
 * Tells locked dashboards that run after upstream how recent their upstreams
 * are. `refreshedIds` are locked too, and may have just refreshed.
 */
export async function updateFollowers(
  locked: LockedStatuses,
  ids: number[],
  refreshedIds: number[] = [],
): Promise<void> {
  const { tx, get } = locked;
  const followers = ids.filter(id => followsUpstream(get(id).schedule));
  const dependencies = await dependenciesTable.find(tx, {
    dashboardId: followers,
  });
  const statuses = await getStatuses(tx, map(dependencies, 'upstreamId'));
  refreshedIds.forEach(id => statuses.set(id, get(id)));
  const { upstreams } = new DependencyGraph(dependencies);
  for (const id of followers) {
    const times = (upstreams.get(id) ?? []).map(
      ({ upstreamId }) => statuses.get(upstreamId)?.lastSuccessAt ?? -Infinity,
    );
    const oldest = Math.min(...times);
    const upstreamAt = Number.isFinite(oldest) ? oldest : null;
    if (upstreamAt !== get(id).upstreamAt) {
      locked.record(id, { type: 'upstreamRefreshed', upstreamAt });
    }
  }
}
