import type { Context } from '../Context';
import { inBatches } from '../database/inBatches';
import { reconcile, type Ledger } from '../status/reconcile';
import { SECOND } from '../time';
import { closeRun } from './closeRun';
import { failureOf } from './failures';
import {
  lockRuns,
  runsTable,
  type RunProgress,
  type RunRecord,
} from './RunRecord';

export const LEASE_DURATION = 30 * SECOND;

/** Extends a lease and stores the run's progress. */
export async function renewLease(
  { db, clock }: Context,
  { id, lease }: RunRecord,
  progress: RunProgress,
): Promise<'held' | 'cancel_requested' | 'lost'> {
  const leaseExpiresAt = clock() + LEASE_DURATION;
  const [row]: { cancel_requested: unknown }[] = await db('runs')
    .where({ id, lease })
    .update(runsTable.toRow({ ...progress, leaseExpiresAt }))
    .returning('cancel_requested');
  if (!row) {
    return 'lost';
  }
  return row.cancel_requested ? 'cancel_requested' : 'held';
}

/**
 * Lets the holder of a claimed run write to it, in one transaction. A holder
 * whose lease has been taken away is refused: `write` is not called. The
 * statuses of `others` are locked along with that of the run's dashboard.
 */
export async function withLease(
  context: Context,
  claimed: RunRecord,
  others: number[],
  write: (ledger: Ledger, run: RunRecord) => Promise<void>,
): Promise<boolean> {
  return context.db.transaction(tx =>
    reconcile(context, tx, [claimed.dashboardId, ...others], async ledger => {
      const [run] = await lockRuns(tx, [claimed.id]);
      if (run?.lease !== claimed.lease) {
        return false;
      }
      await write(ledger, run);
      return true;
    }),
  );
}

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
      return reconcile(context, tx, dashboardIds, async ledger => {
        for (const run of await lockRuns(tx, runIds)) {
          // It may have been renewed or closed since it was found.
          if (run.leaseExpiresAt !== null && run.leaseExpiresAt <= now) {
            await closeRun(
              ledger,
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
