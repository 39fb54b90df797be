import type { Knex } from 'knex';
import type { Context } from '../../platform/Context';
import { reconcileOne } from '../../verdict/status/reconcile';
import { requestReviews } from '../../verdict/status/reviewRequests';
import { clearDownstreamLooks } from '../incidents/forDownstream';
import { followsTable, type Follow } from './records';

export function findFollows(db: Knex, userRef: string): Promise<Follow[]> {
  return followsTable.find(db, { userRef });
}

/** Stores what has been learned of a follower, unless they have stopped following meanwhile. */
export async function updateFollow(
  db: Knex,
  { dashboardId, userRef, ...changes }: Follow,
): Promise<void> {
  await followsTable.update(db, { dashboardId, userRef }, changes);
}

/**
 * Whoever follows during an incident wants to hear of its end. `troubledIds` are
 * the dashboards with open incidents that may affect the one that is followed.
 */
export async function addFollow(
  context: Context,
  follow: Follow,
  troubledIds: number[],
): Promise<void> {
  await followsTable.upsert(context.db, [follow], 'dashboardId', 'userRef');
  for (const id of troubledIds) {
    await reconcileOne(context, id, async ({ tx }) => {
      await clearDownstreamLooks(tx, id);
      await requestReviews(tx, [id]);
    });
  }
}

export async function deleteFollow(
  db: Knex,
  dashboardId: number,
  userRef: string,
): Promise<void> {
  await followsTable.where(db, { dashboardId, userRef }).delete();
}
