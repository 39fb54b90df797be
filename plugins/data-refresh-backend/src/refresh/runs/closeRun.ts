import type {
  Failure,
  RunStatus,
  Stream,
} from 'backstage-plugin-data-refresh-common/internal';
import { partition } from 'lodash';
import { recordActivity, type Entry } from '../../platform/activity';
import { toIso } from '../../platform/time';
import { askNow } from '../../verdict/status/askNow';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import { isWaiting, runsTable, updateRun, type RunRecord } from './RunRecord';
import { addUsage } from './usage';

type RunEnd =
  | ({ status: 'succeeded'; upstreamInTrouble?: boolean } & Partial<
      Pick<RunRecord, 'rows' | 'bytes' | 'rowDelta' | 'noChange' | 'warnings'>
    >)
  | { status: 'failed' | 'skipped'; failure: Failure }
  | { status: 'cancelled' };

export interface Closing {
  run: RunRecord;
  end: RunEnd;
}

function settle(stream: Stream, status: RunStatus, now: number): Stream {
  if (stream.state === 'running') {
    const state = status === 'failed' ? 'failed' : 'cancelled';
    return { ...stream, state, finishedAt: toIso(now) };
  }
  return stream.state === 'pending'
    ? { ...stream, state: 'cancelled' }
    : stream;
}

/** The time for which a run has held a runner. */
export function runTimeOf({ startedAt }: RunRecord, now: number): number {
  return Math.max(0, now - (startedAt ?? now));
}

function closed({ run, end }: Closing, now: number): Partial<RunRecord> {
  return {
    id: run.id,
    restricted: run.restricted,
    startedAt: run.startedAt,
    stages: run.stages,
    cost: run.cost,
    streams: run.streams.map(stream => settle(stream, end.status, now)),
    samples: [],
    // The count of a partial result is neither shown nor compared.
    rows: null,
    counting: end.status === 'succeeded' ? 'landed' : 'read',
    ...end,
    finishedAt: now,
    lease: null,
    leaseExpiresAt: null,
  };
}

function activityOf({ run, end }: Closing): Entry[] {
  return run.startedBy !== null && end.status === 'failed'
    ? [
        {
          kind: 'run',
          status: 'failed',
          dashboardId: run.dashboardId,
          actor: run.startedBy,
          text: `Run ${run.number} failed. ${end.failure.reason}`,
        },
      ]
    : [];
}

/** Ends locked runs that are queued or running. A run in another tool ends by its reports instead. */
export async function closeRuns(
  locked: LockedStatuses,
  closings: Closing[],
): Promise<void> {
  const { context, tx, now } = locked;
  await addUsage(
    locked,
    closings.map(({ run, end }) => ({
      dashboardId: run.dashboardId,
      runTime: runTimeOf(run, now),
      ...(end.status === 'succeeded' && {
        rows: end.rows ?? 0,
        bytes: end.bytes ?? 0,
      }),
    })),
  );
  const [ofChecks, ofRefreshes] = partition(
    closings,
    ({ run }) => run.purpose === 'check',
  );

  for (const { run } of ofChecks) {
    await runsTable.where(tx, { id: run.id }).delete();
    locked.record(run.dashboardId, {
      type: 'checks',
      facts: { checkRunId: null },
    });
  }

  await runsTable.updateEach(
    tx,
    'id',
    ofRefreshes.map(each => closed(each, now)),
  );
  await recordActivity(tx, now, ...ofRefreshes.flatMap(activityOf));
  for (const { run, end } of ofRefreshes) {
    context.changes.emitOnCommit(tx, 'runEnded', {
      status: end.status,
      source: run.source,
    });
    locked.record(run.dashboardId, {
      type: 'finished',
      run: {
        ...run,
        ...end,
        startedAt: run.startedAt ?? run.queuedAt,
        finishedAt: now,
      },
      upstreamInTrouble: end.status === 'succeeded' && end.upstreamInTrouble,
    });
  }
}

export function closeRun(
  locked: LockedStatuses,
  run: RunRecord,
  end: RunEnd,
): Promise<void> {
  return closeRuns(locked, [{ run, end }]);
}

/** Cancels a locked run: at once if it is waiting, or else through its runner or tool. */
export async function cancelRun(
  locked: LockedStatuses,
  run: RunRecord,
): Promise<void> {
  if (isWaiting(run)) {
    await closeRun(locked, run, { status: 'cancelled' });
  } else {
    await updateRun(locked.tx, run.id, { cancelRequested: true });
    askNow(locked, run.dashboardId);
  }
}
