import type { Context } from '../platform/Context';
import { inBatches } from '../platform/database/inBatches';
import { closeRun } from '../refresh/runs/closeRun';
import { failureOf } from '../refresh/runs/failures';
import { lockRuns } from '../refresh/runs/RunRecord';
import { reconcile } from '../verdict/status/reconcile';

/** Closes the runs whose holders have stopped renewing their leases. */
export async function closeLostRuns(context: Context): Promise<void> {
  const now = context.clock();
  const lapsed: { id: string; dashboard_id: number }[] = await context
    .db('runs')
    .where({ status: 'running', kind: 'queried' })
    .where('lease_expires_at', '<=', now)
    .select('id', 'dashboard_id');

  await inBatches(
    context,
    lapsed,
    ({ id }) => `close lost run ${id}`,
    (tx, batch) => {
      const dashboardIds = batch.map(row => row.dashboard_id);
      const runIds = batch.map(row => Number(row.id));
      return reconcile(context, tx, dashboardIds, async locked => {
        for (const run of await lockRuns(tx, runIds)) {
          // It may have been renewed or closed since it was found.
          if (run.leaseExpiresAt !== null && run.leaseExpiresAt <= now) {
            await closeRun(
              locked,
              run,
              run.cancelRequested
                ? { status: 'cancelled' }
                : { status: 'failed', failure: failureOf('lost', run) },
            );
          }
        }
      });
    },
  );
}
