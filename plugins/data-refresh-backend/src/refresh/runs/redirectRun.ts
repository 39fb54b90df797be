import type { Ledger } from '../../verdict/status/reconcile';
import { cancelRun, closeRun } from './closeRun';
import { failureOf } from './failures';
import { isWaiting, lockRuns, updateRun, type RunRecord } from './RunRecord';

/** Cancels a run that nobody asked to cancel. The schedule's own is made up when it can be. */
async function withdrawRun(ledger: Ledger, run: RunRecord): Promise<void> {
  await closeRun(ledger, run, { status: 'cancelled' });
  if (run.trigger === 'scheduled') {
    ledger.record(run.dashboardId, { type: 'owed' });
  }
}

/** A locked run that has not started yet runs what is declared now, or not at all. */
export async function redirectRun(
  ledger: Ledger,
  run: RunRecord,
): Promise<void> {
  const { context, tx } = ledger;
  const { invalid, state, version } = ledger.get(run.dashboardId);
  if (invalid && !context.sources.has(run.source)) {
    const failure = failureOf('connection_removed', run);
    await closeRun(ledger, run, { status: 'failed', failure });
  } else if (invalid || (state !== 'active' && run.startedBy === null)) {
    await withdrawRun(ledger, run);
  } else {
    const declared = await tx('dashboards')
      .where({ id: run.dashboardId })
      .first<Pick<RunRecord, 'source' | 'location'>>('source', 'location');
    await updateRun(tx, run.id, { ...declared, version: version! });
  }
}

/** Does so for the queued refreshes of some locked dashboards. */
export async function redirectQueued(
  ledger: Ledger,
  dashboardIds: number[],
): Promise<void> {
  const ids = dashboardIds.map(id => ledger.get(id).activeRunId);
  for (const run of await lockRuns(ledger.tx, ids)) {
    if (
      run.outsideId === null &&
      run.kind !== ledger.get(run.dashboardId).kind
    ) {
      await cancelRun(ledger, run);
    } else if (isWaiting(run)) {
      await redirectRun(ledger, run);
    }
  }
}
