import { keyBy } from 'lodash';
import type { Context } from '../Context';
import { updateRows } from '../database/bulk';
import { inBatches } from '../database/inBatches';
import { reconcile } from '../status/reconcile';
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

export interface Holding {
  run: RunRecord;
  progress: RunProgress;
}

/**
 * Extends some leases and stores their runs' progress. Tells for each whether
 * its work is still wanted: not cancelled, and not given up as lost.
 */
export function renewLeases(
  { db, clock }: Context,
  holdings: Holding[],
): Promise<boolean[]> {
  return db.transaction(async tx => {
    const stored = keyBy(
      await lockRuns(
        tx,
        holdings.map(({ run }) => run.id),
      ),
      'id',
    );
    const isHeld = ({ run }: Holding): boolean =>
      stored[run.id]?.lease === run.lease;
    const leaseExpiresAt = clock() + LEASE_DURATION;
    await updateRows(
      tx,
      'runs',
      'id',
      holdings
        .filter(isHeld)
        .map(({ run, progress }) =>
          runsTable.toRow({ ...progress, id: run.id, leaseExpiresAt }),
        ),
    );
    return holdings.map(
      each => isHeld(each) && !stored[each.run.id].cancelRequested,
    );
  });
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
