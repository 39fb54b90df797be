import type { LockedStatuses } from '../../verdict/status/reconcile';
import { cancelRun, closeRun } from './closeRun';
import { failureOf } from './failures';
import { isWaiting, lockRuns, updateRun, type RunRecord } from './RunRecord';

/** Cancels a run that nobody asked to cancel. The schedule's own is made up when it can be. */
async function withdrawRun(
  locked: LockedStatuses,
  run: RunRecord,
): Promise<void> {
  await closeRun(locked, run, { status: 'cancelled' });
  if (run.trigger === 'scheduled') {
    locked.record(run.dashboardId, { type: 'owed' });
  }
}

/** A locked run that has not started yet runs what is declared now, or not at all. */
export async function redirectRun(
  locked: LockedStatuses,
  run: RunRecord,
): Promise<void> {
  const { context, tx } = locked;
  const { invalid, state, version } = locked.get(run.dashboardId);
  if (invalid && !context.sources.has(run.source)) {
    const failure = failureOf('connection_removed', run);
    await closeRun(locked, run, { status: 'failed', failure });
  } else if (invalid || (state !== 'active' && run.startedBy === null)) {
    await withdrawRun(locked, run);
  } else {
    const declared = await tx('dashboards')
      .where({ id: run.dashboardId })
      .first<Pick<RunRecord, 'source' | 'location'>>('source', 'location');
    await updateRun(tx, run.id, { ...declared, version: version! });
  }
}

/** Does so for the queued refreshes of some locked dashboards. */
export async function redirectQueued(
  locked: LockedStatuses,
  dashboardIds: number[],
): Promise<void> {
  const ids = dashboardIds.map(id => locked.get(id).activeRunId);
  for (const run of await lockRuns(locked.tx, ids)) {
    if (
      run.outsideId === null &&
      run.kind !== locked.get(run.dashboardId).kind
    ) {
      await cancelRun(locked, run);
    } else if (isWaiting(run)) {
      await redirectRun(locked, run);
    }
  }
}
