import { recordActivity, type Entry } from '../platform/activity';
import type { Context } from '../platform/Context';
import { closeRuns, type Closing } from '../refresh/runs/closeRun';
import { enqueueRuns, type RunRequest } from '../refresh/runs/enqueueRuns';
import { failureOf } from '../refresh/runs/failures';
import { askNow } from '../verdict/status/askNow';
import { isLapsed } from '../verdict/status/deadlines';
import { reconcileAll, type LockedStatuses } from '../verdict/status/reconcile';
import { toIso } from '../platform/time';
import { dueWork } from './dueWork';

async function enqueueBatch(
  locked: LockedStatuses,
  dashboardIds: number[],
  missedAfter: number,
): Promise<void> {
  const requests: RunRequest[] = [];
  const skipped = new Map<number, 'missed' | 'plan_lapsed'>();
  const overtaken = new Map<number, number>();

  for (const dashboardId of dashboardIds) {
    // Decided under the lock: another replica may have been here first.
    const work = dueWork(locked.get(dashboardId), locked.now, missedAfter);
    if (!work) {
      continue;
    }
    const { action, slotAt } = work;
    if (slotAt !== undefined) {
      const firstDue = locked.get(dashboardId).nextRunAt!;
      if (firstDue < slotAt) {
        overtaken.set(dashboardId, firstDue);
      }
      locked.record(dashboardId, { type: 'swept', slotAt });
      askNow(locked, dashboardId);
    }
    if (action !== 'pass_over') {
      const trigger = action === 'retry' ? 'retry' : 'scheduled';
      requests.push({ dashboardId, trigger, slotAt });
    }
    if (isLapsed(locked.get(dashboardId), locked.now)) {
      skipped.set(dashboardId, 'plan_lapsed');
    } else if (action === 'miss') {
      skipped.set(dashboardId, 'missed');
    }
  }

  const runs = await enqueueRuns(locked, requests);
  await recordActivity(
    locked.tx,
    locked.now,
    ...runs
      .filter(run => overtaken.has(run.dashboardId))
      .map(({ dashboardId, number }): Entry => ({
        kind: 'run',
        dashboardId,
        text: `Run ${number} stands for every slot since ${toIso(overtaken.get(dashboardId)!)}, as none could be started in time.`,
      })),
  );
  await closeRuns(
    locked,
    runs.flatMap((run): Closing[] => {
      const cause = skipped.get(run.dashboardId);
      const failure = cause && failureOf(cause, run);
      return failure ? [{ run, end: { status: 'skipped', failure } }] : [];
    }),
  );
}

/** Turns due slots and retries into runs. */
export async function enqueueDue(context: Context): Promise<void> {
  const { db, clock, settings } = context;
  const due: number[] = await db('status')
    .where('next_run_at', '<=', clock())
    .orderBy('next_run_at')
    .pluck('dashboard_id');

  await reconcileAll(context, due, 'queue a run of', (locked, ids) =>
    enqueueBatch(locked, ids, settings.missedAfter),
  );
}
