import type { Knex } from 'knex';
import { recordActivity, type Entry } from '../platform/activity';
import type { Context } from '../platform/Context';
import { anyOf } from '../platform/database/dialect';
import { cancelRun } from '../refresh/runs/closeRun';
import { lockRuns } from '../refresh/runs/RunRecord';
import { reconcile, reconcileOne } from '../verdict/status/reconcile';
import { nudge } from '../verdict/status/nudges';
import { dependantsOf } from '../verdict/upstream/dependencies';
import { DAY } from '../platform/time';

const KEPT_FOR = 30 * DAY;

/** Stops one batch of dashboards that have left the catalog, keeping their data. */
export async function removeDashboards(
  context: Context,
  tx: Knex.Transaction,
  ids: number[],
): Promise<void> {
  await reconcile(context, tx, ids, async locked => {
    await tx('dashboards')
      .where(anyOf(tx, 'id', ids))
      .update({ hash: '' });
    await nudge(tx, await dependantsOf(tx, ids));
    await tx('dependencies')
      .where(anyOf(tx, 'dashboard_id', ids))
      .orWhere(anyOf(tx, 'upstream_id', ids))
      .delete();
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

    const activeIds = ids
      .map(locked.get)
      .flatMap(status => [status.activeRunId, status.checkRunId]);
    const runs = await lockRuns(tx, activeIds);
    // A run in another tool is not ours to stop.
    for (const run of runs.filter(each => each.outsideId === null)) {
      await cancelRun(locked, run);
      if (run.slotAt !== null) {
        locked.record(run.dashboardId, { type: 'owed' });
      }
    }
  });
}

/** Deletes the dashboards that did not come back in time, with their history. */
export async function purgeRemovedDashboards(context: Context): Promise<void> {
  const ids: number[] = await context
    .db('status')
    .where('removed_at', '<', context.clock() - KEPT_FOR)
    .pluck('dashboard_id');

  for (const id of ids) {
    await reconcileOne(context, id, async ({ tx, get }) => {
      if (get(id).removedAt !== null) {
        await tx('dashboards').where({ id }).delete();
      }
    });
  }
}
