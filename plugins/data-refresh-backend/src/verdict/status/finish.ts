import { DAY, hasCome } from '../../platform/time';
import { retryDeadline, withDeadlines } from './deadlines';
import { withoutOverdueSlots } from './declare';
import type { Status } from './Status';
import type { FinishedRun } from './StatusEvent';

function factsAfter(
  status: Status,
  run: FinishedRun,
  now: number,
): Partial<Status> {
  switch (run.status) {
    case 'succeeded':
      return {
        servedRunId: run.id,
        lastSuccessAt: now,
        rowsMoved: status.rowsMoved + (run.rows ?? 0),
        bytesMoved: status.bytesMoved + (run.bytes ?? 0),
        missedAt: null,
        dueSince: (status.upstreamAt ?? 0) > run.startedAt ? now : null,
        readWhileBroken: !!run.readWhileBroken,
        runOwed: !!run.readWhileBroken,
        failedRunId: null,
        failures: 0,
        failingSince: null,
        backoff: 0,
        retryAt: null,
      };
    case 'failed': {
      // The failure of a version already replaced says nothing of the new one.
      const backoff = run.version === status.version ? status.backoff + 1 : 0;
      return {
        failedRunId: run.id,
        failures: status.failures + 1,
        failingSince: status.failingSince ?? now,
        backoff,
        retryAt: backoff ? retryDeadline(status, backoff, now) : now,
      };
    }
    default: {
      if (hasCome(status.retryAt, now)) {
        // A retry that was cancelled or skipped must not come straight back.
        return {
          retryAt: retryDeadline(status, Math.max(status.backoff, 1), now),
        };
      }
      const madeUpFor = (status.lastSuccessAt ?? 0) >= (status.lastSlotAt ?? 0);
      const longWait = (status.nextSlotAt ?? Infinity) - now > DAY;
      return run.failure?.class === 'missed' && longWait && !madeUpFor
        ? { missedAt: status.missedAt ?? now }
        : {};
    }
  }
}

/** Someone who has just pressed Run now needs no alert, until the schedule takes over. */
function watchedUntil(status: Status, now: number): number {
  const { nextSlotAt, staleAt } = withDeadlines(status);
  const until = Math.min(nextSlotAt ?? Infinity, staleAt ?? Infinity);
  return until === Infinity ? now + DAY : until;
}

/** The facts of a status after its run has ended. */
export function finish(before: Status, run: FinishedRun, now: number): Status {
  const status = {
    // Slots that came during the run, or waited behind retries, are passed over.
    ...withoutOverdueSlots(before, now),
    ...factsAfter(before, run, now),
    activeRunId: null,
    lastRunId: run.id,
    lastStartAt: run.startedAt,
    lastRunAt: now,
  };
  if (run.status === 'cancelled' || run.status === 'skipped') {
    return status;
  }
  return {
    ...status,
    catchingUpUntil: null,
    watchedUntil:
      run.trigger === 'on_demand' ? watchedUntil(status, now) : null,
  };
}
