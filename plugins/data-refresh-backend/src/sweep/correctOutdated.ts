import { formatDuration } from 'backstage-plugin-data-refresh-common/internal';
import { moveIncidentsBack } from '../alerting/incidents/moveIncidentsBack';
import type { Context } from '../platform/Context';
import { SECOND } from '../platform/time';
import { correctTimes } from '../refresh/correctTimes';
import { findOutdated } from '../verdict/status/findStatuses';
import { clockLead } from '../verdict/status/futureTimes';
import { reconcileAll } from '../verdict/status/reconcile';

/** Works out anew the statuses that a fast clock, or an earlier release, has written. */
export async function correctOutdated(context: Context): Promise<void> {
  const { db, clock, logger } = context;
  let lead = 0;
  await reconcileAll(
    context,
    await findOutdated(db, clock()),
    'correct the times of',
    async (locked, ids) => {
      for (const id of ids) {
        lead = Math.max(lead, clockLead(locked.get(id), locked.now));
        await correctTimes(locked, id);
        locked.record(id, { type: 'outdated' });
      }
    },
  );
  if (lead > 0) {
    logger.warn(
      `Times up to ${formatDuration(lead - (lead % SECOND))} in the future were stored, and have been moved back. Check the clock of every replica and gateway.`,
    );
    await moveIncidentsBack(db, clock(), lead);
  }
}
