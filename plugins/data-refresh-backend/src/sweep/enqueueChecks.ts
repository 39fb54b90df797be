import { sortBy, uniqBy } from 'lodash';
import { getChecks, queueOf } from '../refresh/checks/CheckRecord';
import type { Context } from '../platform/Context';
import { enqueueRuns } from '../refresh/runs/enqueueRuns';
import { reconcileAll } from '../verdict/status/reconcile';
import { hasCome } from '../platform/time';

/** Queues the checks that are due apart from a refresh: a dashboard's first source at a time. */
export async function enqueueChecks(context: Context): Promise<void> {
  const due: number[] = await context
    .db('status')
    .where('next_check_at', '<=', context.clock())
    .pluck('dashboard_id');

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
