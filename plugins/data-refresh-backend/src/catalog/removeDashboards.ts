import { recordActivity, type Entry } from '../platform/activity';
import type { Context } from '../platform/Context';
import { DAY } from '../platform/time';
import { cancelRun } from '../refresh/runs/closeRun';
import { lockActiveRuns } from '../refresh/runs/RunRecord';
import {
  addPurgedDashboard,
  deleteDashboard,
  getDashboards,
  updateDashboards,
} from '../verdict/dashboards/DashboardRecord';
import { findDue } from '../verdict/status/findStatuses';
import {
  reconcile,
  reconcileOne,
  type LockedStatuses,
} from '../verdict/status/reconcile';

import {
  getDependenciesOn,
  setDependencies,
} from '../verdict/upstream/dependencies';

const KEPT_FOR = 30 * DAY;

/** Stops one batch of dashboards that have left the catalog, keeping their data and dependencies. */
export async function removeDashboards(
  locked: LockedStatuses,
  ids: number[],
): Promise<void> {
  const { tx } = locked;
  await updateDashboards(
    tx,
    ids.map(id => ({ id, hash: '' })),
  );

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

/** The ref is kept while other dashboards depend on it. Otherwise they would turn green. */
async function purge(
  { context, tx, get }: LockedStatuses,
  id: number,
): Promise<void> {
  const { removedAt } = get(id);
  const dashboard = (await getDashboards(tx, [id])).get(id);
  if (!dashboard || removedAt === null) {
    return;
  }
  const dependencies = await getDependenciesOn(tx, id);
  if (dependencies.length === 0) {
    await deleteDashboard(tx, id);
  } else if (!dashboard.purged && !dashboard.setAside) {
    await deleteDashboard(tx, id);
    await addPurgedDashboard(tx, dashboard);
    await setDependencies(tx, [], dependencies);
    await reconcile(context, tx, [id], async ({ record }) =>
      record(id, { type: 'removed', since: removedAt }),
    );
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
    await reconcileOne(context, id, locked => purge(locked, id));
  }
}
