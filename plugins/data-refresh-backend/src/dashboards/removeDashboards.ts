import type { Knex } from 'knex';
import type { Context } from '../Context';
import { anyOf } from '../database/dialect';
import { cancelRun } from '../runs/closeRun';
import { lockRuns } from '../runs/RunRecord';
import { reconcile } from '../status/reconcile';
import { DAY } from '../time';

const KEPT_FOR = 30 * DAY;

/** Stops one batch of dashboards that have left the catalog, keeping their data. */
export async function removeDashboards(
  { clock }: Context,
  tx: Knex.Transaction,
  ids: number[],
): Promise<void> {
  await reconcile(tx, ids, clock(), async ledger => {
    await tx('dashboards')
      .where(anyOf(tx, 'id', ids))
      .update({ hash: '' });
    await tx('dependencies')
      .where(anyOf(tx, 'dashboard_id', ids))
      .orWhere(anyOf(tx, 'upstream_id', ids))
      .delete();
    ids.forEach(id => ledger.record(id, { type: 'removed' }));

    const activeIds = ids
      .map(ledger.get)
      .flatMap(status => [status.activeRunId, status.checkRunId]);
    for (const run of await lockRuns(tx, activeIds)) {
      await cancelRun(ledger, run);
    }
  });
}

/** Deletes the dashboards that did not come back in time, with their history. */
export async function purgeRemovedDashboards({
  db,
  clock,
}: Context): Promise<void> {
  const now = clock();
  const ids: number[] = await db('status')
    .where('removed_at', '<', now - KEPT_FOR)
    .pluck('dashboard_id');

  for (const id of ids) {
    await db.transaction(tx =>
      reconcile(tx, [id], now, async ledger => {
        if (ledger.get(id).removedAt !== null) {
          await tx('dashboards').where({ id }).delete();
        }
      }),
    );
  }
}
