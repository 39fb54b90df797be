import type { Context } from '../Context';
import { enqueueRuns } from '../runs/enqueueRuns';
import { isLive } from '../status/deadlines';
import { reconcileAll } from '../status/reconcile';
import { verdictSql } from '../status/verdictSql';

/** Gives dashboards the one run that they are owed, once all is well upstream. */
export async function enqueueOwed(context: Context): Promise<void> {
  const { db, clock } = context;
  const owed = db('status')
    .where({ run_owed: true, kind: 'queried', state: 'active', invalid: false })
    .whereNull('removed_at')
    .whereNull('active_run_id');
  // Most sweeps end here, without tracing any trouble downstream.
  if (!(await owed.clone().first('dashboard_id'))) {
    return;
  }
  const sql = verdictSql(clock());
  const recovered: number[] = await owed
    .joinRaw(sql.join)
    .whereRaw(`not ${sql.affected} and not ${sql.lapsed}`)
    .pluck('status.dashboard_id');

  await reconcileAll(context, recovered, 'queue a run of', (ledger, ids) =>
    enqueueRuns(
      ledger,
      ids
        .map(ledger.get)
        .filter(
          status => status.runOwed && isLive(status) && !status.activeRunId,
        )
        .map(({ dashboardId }) => ({ dashboardId, trigger: 'scheduled' })),
    ),
  );
}
