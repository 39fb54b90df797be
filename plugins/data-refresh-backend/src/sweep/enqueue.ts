import { sortBy, uniqBy } from 'lodash';
import { recordActivity, type Entry } from '../platform/activity';
import type { Context } from '../platform/Context';
import { hasCome, toIso } from '../platform/time';
import { getChecks, queueOf } from '../refresh/checks/CheckRecord';
import { closeRuns, type Closing } from '../refresh/runs/closeRun';
import { enqueueRuns, type RunRequest } from '../refresh/runs/enqueueRuns';
import { failureOf } from '../refresh/runs/failures';
import type { Board } from '../verdict/board/Board';
import { askNow } from '../verdict/status/askNow';
import { isLapsed, isOwed } from '../verdict/status/deadlines';
import { findDue, findOwed } from '../verdict/status/findStatuses';
import { reconcileAll, type LockedStatuses } from '../verdict/status/reconcile';
import { dueWork } from './dueWork';

/** Gives dashboards the one run that they are owed, once all is well upstream. */
export async function enqueueOwed(
  context: Context,
  board: Board,
): Promise<void> {
  const owed = await findOwed(context.db);
  const view = owed.length > 0 ? await board.read() : undefined;
  const recovered = owed.filter(id => {
    const found = view?.get(id);
    return found?.upstream === 'healthy' && isOwed(found.status, view!.now);
  });

  await reconcileAll(context, recovered, 'queue a run of', (locked, ids) =>
    enqueueRuns(
      locked,
      ids
        .filter(id => isOwed(locked.get(id), locked.now))
        .map(dashboardId => ({ dashboardId, trigger: 'scheduled' })),
    ),
  );
}

/** Queues the checks that are due apart from a refresh: a dashboard's first source at a time. */
export async function enqueueChecks(context: Context): Promise<void> {
  const due = await findDue(context.db, 'nextCheckAt', context.clock());

  await reconcileAll(
    context,
    due,
    'queue the checks of',
    async (locked, ids) => {
      const { tx, now } = locked;
      const stillDue = ids.filter(id =>
        hasCome(locked.get(id).nextCheckAt, now),
      );
      const checks = (await getChecks(tx, stillDue)).filter(check =>
        hasCome(check.dueAt, now),
      );
      await enqueueRuns(
        locked,
        uniqBy(sortBy(checks, 'dueAt'), 'dashboardId').map(check => ({
          dashboardId: check.dashboardId,
          trigger: 'scheduled',
          checksOn: queueOf(check),
        })),
      );
    },
  );
}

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
  const due = await findDue(db, 'nextRunAt', clock());

  await reconcileAll(context, due, 'queue a run of', (locked, ids) =>
    enqueueBatch(locked, ids, settings.missedAfter),
  );
}
