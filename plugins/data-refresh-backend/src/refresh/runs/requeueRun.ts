import type { LockedStatuses } from '../../verdict/status/reconcile';
import { recordRunTime } from './closeRun';
import { redirectRun } from './redirectRun';
import { updateRun, type RunRecord } from './RunRecord';

/** Puts a locked, running run back in the queue, for another attempt. */
export async function requeueRun(
  locked: LockedStatuses,
  run: RunRecord,
): Promise<void> {
  recordRunTime(locked, [run]);
  await updateRun(locked.tx, run.id, {
    status: 'queued',
    attempt: run.attempt + 1,
    startedAt: null,
    runner: null,
    lease: null,
    leaseExpiresAt: null,
    stages: run.stages.slice(0, 1),
    streams: [],
    samples: [],
    rows: null,
  });
  if (run.purpose === 'refresh') {
    await redirectRun(locked, { ...run, startedAt: null, streams: [] });
  }
}
