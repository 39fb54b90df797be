import type { Board } from '../verdict/board/Board';
import { causesOf } from '../verdict/board/causesOf';
import { spreadTrouble } from '../verdict/board/spreadTrouble';
import type { Context } from '../platform/Context';
import { enqueueRuns } from '../refresh/runs/enqueueRuns';
import { isLapsed, isLive } from '../verdict/status/deadlines';
import { reconcileAll } from '../verdict/status/reconcile';
import type { Status } from '../verdict/status/Status';

function isOwed(status: Status, now: number): boolean {
  return (
    status.runOwed &&
    status.kind === 'queried' &&
    status.activeRunId === null &&
    isLive(status) &&
    !isLapsed(status, now)
  );
}

/** Gives dashboards the one run that they are owed, once all is well upstream. */
export async function enqueueOwed(
  context: Context,
  board: Board,
): Promise<void> {
  const { db, clock } = context;
  const owed: number[] = await db('status')
    .whereRaw('run_owed')
    .where({ kind: 'queried', state: 'active', invalid: false })
    .whereNull('removed_at')
    .whereNull('active_run_id')
    .whereRaw('not coalesce(lapses_at <= ?, false)', [clock()])
    .pluck('dashboard_id');
  // Most sweeps end here, without tracing any trouble downstream.
  if (owed.length === 0) {
    return;
  }
  const view = await board.read();
  const now = clock();
  const reached = spreadTrouble(view, now);
  const recovered = owed.filter(id => {
    const cause = reached.get(id);
    return cause?.dashboardId === id
      ? causesOf(view, id, now).length === 0
      : !cause;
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
