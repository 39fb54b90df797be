import type { Context } from '../Context';
import { inBatches } from '../database/inBatches';
import { closeRun } from '../runs/closeRun';
import { enqueueRuns, type RunRequest } from '../runs/enqueueRuns';
import { failureOf } from '../runs/failures';
import { reconcile, type Ledger } from '../status/reconcile';
import { dueWork } from './dueWork';

async function enqueueBatch(
  ledger: Ledger,
  dashboardIds: number[],
  missedAfter: number,
): Promise<void> {
  const requests: RunRequest[] = [];
  const missed = new Set<number>();

  for (const dashboardId of dashboardIds) {
    // Decided under the lock: another replica may have been here first.
    const work = dueWork(ledger.get(dashboardId), ledger.now, missedAfter);
    if (work?.action === 'retry') {
      requests.push({ dashboardId, trigger: 'retry' });
    } else if (work) {
      const { action, slotAt } = work;
      ledger.record(dashboardId, { type: 'swept', slotAt });
      if (action !== 'pass_over') {
        requests.push({ dashboardId, trigger: 'scheduled', slotAt });
      }
      if (action === 'miss') {
        missed.add(dashboardId);
      }
    }
  }

  for (const run of await enqueueRuns(ledger, requests)) {
    if (missed.has(run.dashboardId)) {
      const failure = failureOf('missed', run);
      await closeRun(ledger, run, { status: 'skipped', failure });
    }
  }
}

/** Turns due slots and retries into runs. */
export async function enqueueDue(context: Context): Promise<void> {
  const { db, clock, settings } = context;
  const due: number[] = await db('status')
    .where('next_run_at', '<=', clock())
    .orderBy('next_run_at')
    .pluck('dashboard_id');

  await inBatches(
    context,
    due,
    id => `queue a run of dashboard ${id}`,
    (tx, ids) =>
      reconcile(tx, ids, clock(), ledger =>
        enqueueBatch(ledger, ids, settings.missedAfter),
      ),
  );
}
