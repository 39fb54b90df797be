import { findDashboards } from '../../verdict/dashboards/DashboardRecord';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { SourceContext } from '../SourceContext';
import { cancelRun, closeRun, runTimeOf } from './closeRun';
import { failureOf } from './failures';
import { isWaiting, lockRuns, updateRun, type RunRecord } from './RunRecord';
import { addUsage } from './usage';

/** Cancels a run that nobody asked to cancel. A scheduled run is made up later. */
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
  locked: LockedStatuses<SourceContext>,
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
    const [{ source, location }] = await findDashboards(
      tx,
      { id: run.dashboardId },
      'source',
      'location',
    );
    await updateRun(tx, run.id, {
      source: source!,
      location,
      version: version!,
    });
  }
}

/** Redirects the queued refreshes of some locked dashboards. */
export async function redirectQueued(
  locked: LockedStatuses<SourceContext>,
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

/** Puts a locked, running run back in the queue. It has used an attempt only if it was launched. */
export async function requeueRun(
  locked: LockedStatuses<SourceContext>,
  run: RunRecord,
): Promise<void> {
  const launched = run.stages.length > 1;
  if (launched) {
    await addUsage(locked, [
      { dashboardId: run.dashboardId, runTime: runTimeOf(run, locked.now) },
    ]);
  }
  await updateRun(locked.tx, run.id, {
    status: 'queued',
    attempt: run.attempt + Number(launched),
    startedAt: null,
    runner: null,
    lease: null,
    leaseExpiresAt: null,
    stages: run.stages.slice(0, 1),
    streams: [],
    samples: [],
    rows: null,
    cost: run.cost,
  });
  if (run.purpose === 'refresh') {
    await redirectRun(locked, { ...run, startedAt: null, streams: [] });
  }
}
