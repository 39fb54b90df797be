import { followsUpstream } from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { isMatch, map, max, min, partition } from 'lodash';
import { getStatuses, selectFollowers } from '../status/findStatuses';
import type { LockedStatuses } from '../status/reconcile';
import type { Status } from '../status/Status';
import { dependenciesTable } from './dependencies';
import { DependencyGraph } from './graph';
import { updateToolFollower } from './updateToolFollower';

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

function isScheduled({ schedule, followsNoSchedule }: Status): boolean {
  return followsUpstream(schedule) ? !followsNoSchedule : schedule !== 'manual';
}

/**
 * A follower waits until every scheduled upstream has refreshed. An upstream with
 * no schedule may never refresh again, so it is not waited for, but is followed when it does.
 */
function followedFacts(
  upstreams: Status[],
): Pick<Status, 'upstreamAt' | 'followsNoSchedule'> {
  const [scheduled, others] = partition(upstreams, isScheduled);
  const times = map(scheduled, 'lastSuccessAt');
  return {
    upstreamAt: times.includes(null)
      ? null
      : (max([min(times), ...map(others, 'lastSuccessAt')]) ?? null),
    followsNoSchedule: scheduled.length === 0,
  };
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
  // A model does not wait for the job that builds it, but another job may.
  const dependencies = (
    await dependenciesTable.find(tx, { dashboardId: followers })
  ).filter(link => !link.runs || get(link.dashboardId).kind === 'watched');
  const statuses = await getStatuses(tx, map(dependencies, 'upstreamId'));
  refreshedIds.forEach(id => statuses.set(id, get(id)));
  const { upstreams } = new DependencyGraph(dependencies);
  for (const id of followers) {
    const direct = (upstreams.get(id) ?? []).flatMap(
      ({ upstreamId }) => statuses.get(upstreamId) ?? [],
    );
    const facts = followedFacts(direct);
    if (!isMatch(get(id), facts)) {
      locked.record(id, { type: 'upstreamRefreshed', facts });
    }
    updateToolFollower(locked, id, upstreams.get(id) ?? [], statuses);
  }
}
