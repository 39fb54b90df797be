import type { Context } from '../Context';
import { enqueueRuns } from '../runs/enqueueRuns';
import { isLive } from '../status/deadlines';
import { reconcileAll } from '../status/reconcile';
import { verdictSql } from '../status/verdictSql';

/** Refreshes, once, each dashboard that read from a broken upstream which has recovered. */
export async function enqueueRereads(context: Context): Promise<void> {
  const { db, clock } = context;
  const owed = db('status')
    .where({ reread_due: true, state: 'active', invalid: false })
    .whereNull('removed_at');
  // Most sweeps end here, without tracing any trouble downstream.
  if (!(await owed.clone().first('dashboard_id'))) {
    return;
  }
  const sql = verdictSql(clock());
  const recovered: number[] = await owed
    .joinRaw(sql.join)
    .whereRaw(`not ${sql.affected}`)
    .pluck('status.dashboard_id');

  await reconcileAll(context, recovered, 'queue a run of', (ledger, ids) =>
    enqueueRuns(
      ledger,
      ids
        .map(ledger.get)
        .filter(status => status.rereadDue && isLive(status))
        .map(({ dashboardId }) => ({ dashboardId, trigger: 'scheduled' })),
    ),
  );
}
