import { movedBack } from '../platform/time';
import { clockLead } from '../verdict/status/futureTimes';
import type { LockedStatuses } from '../verdict/status/reconcile';
import { updateChecks } from './checks/updateChecks';
import { moveRunsBack } from './runs/moveRunsBack';

/**
 * Stored times in the future are not believed. If the clock was ahead when a
 * locked dashboard was written, this moves its times back, or else it would
 * wait for them, and take them for newer than what happens now.
 */
export async function correctTimes(
  locked: LockedStatuses,
  id: number,
): Promise<void> {
  const { tx, now } = locked;
  const lead = clockLead(locked.get(id), now);
  if (lead > 0) {
    locked.record(id, { type: 'outdated' });
    await moveRunsBack(tx, id, now, lead);
    await updateChecks(locked, [id], checks =>
      checks.map(check => ({
        ...check,
        checkedAt: movedBack(check.checkedAt, now, lead),
        dueAt: check.dueAt && now,
      })),
    );
  }
}
