import { recordActivity, type Entry } from '../platform/activity';
import type { Context } from '../platform/Context';
import { DAY } from '../platform/time';
import { cancelRun } from '../refresh/runs/closeRun';
import { lockActiveRuns } from '../refresh/runs/RunRecord';
import {
  deleteDashboard,
  updateDashboards,
} from '../verdict/dashboards/DashboardRecord';
import { findDue } from '../verdict/status/findStatuses';
import { reconcileOne, type LockedStatuses } from '../verdict/status/reconcile';
import { requestReviews } from '../verdict/status/reviewRequests';
import {
  deleteDependencies,
  dependantsOf,
} from '../verdict/upstream/dependencies';

const KEPT_FOR = 30 * DAY;

/** Stops one batch of dashboards that have left the catalog, keeping their data. */
export async function removeDashboards(
  locked: LockedStatuses,
  ids: number[],
): Promise<void> {
  const { tx } = locked;
  await updateDashboards(
    tx,
    ids.map(id => ({ id, hash: '' })),
  );
  await requestReviews(tx, await dependantsOf(tx, ids));
  await deleteDependencies(tx, ids);
  await recordActivity(
    tx,
    locked.now,
    ...ids.map((dashboardId): Entry => ({
      kind: 'dashboard',
      dashboardId,
      text: 'Removed from the catalog.',
    })),
  );
  ids.forEach(id => locked.record(id, { type: 'removed' }));

  const runs = await lockActiveRuns(locked, ids);
  // A run in another tool is not ours to stop.
  for (const run of runs.filter(each => each.outsideId === null)) {
    await cancelRun(locked, run);
    if (run.slotAt !== null) {
      locked.record(run.dashboardId, { type: 'owed' });
    }
  }
}

/** Deletes the dashboards that did not come back in time, with their history. */
export async function purgeRemovedDashboards(context: Context): Promise<void> {
  const ids = await findDue(
    context.db,
    'removedAt',
    context.clock() - KEPT_FOR,
  );

  for (const id of ids) {
    await reconcileOne(context, id, async ({ tx, get }) => {
      if (get(id).removedAt !== null) {
        await deleteDashboard(tx, id);
      }
    });
  }
}
