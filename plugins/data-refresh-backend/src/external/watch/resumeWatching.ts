import type { Context } from '../../platform/Context';
import { getMark } from '../../platform/database/marks';
import { UNKNOWN_AFTER } from '../../verdict/status/deadlines';
import { reconcileAll } from '../../verdict/status/reconcile';

/**
 * After a standstill of the portal, gives tools their usual time to answer before
 * anyone is alerted. Their dashboards stay Unknown until they do.
 */
export async function resumeWatching(context: Context): Promise<void> {
  const { db, clock } = context;
  const cutoff = clock() - UNKNOWN_AFTER;
  if (((await getMark(db, 'last_sweep')) ?? Infinity) > cutoff) {
    return;
  }
  const unknown: number[] = await db('status')
    .where('unknown_at', '<=', clock())
    .pluck('dashboard_id');
  await reconcileAll(
    context,
    unknown,
    'resume watching',
    async ({ get, record }, ids) => {
      for (const id of ids.filter(
        each => (get(each).watch?.dueAt ?? Infinity) < cutoff,
      )) {
        record(id, { type: 'watched', facts: { dueAt: cutoff } });
      }
    },
  );
}
