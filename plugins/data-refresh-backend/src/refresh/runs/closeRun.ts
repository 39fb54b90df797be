import type {
  Failure,
  RunStatus,
  Stream,
} from 'backstage-plugin-data-refresh-common';
import { partition } from 'lodash';
import { recordActivity, type Entry } from '../../platform/activity';
import { updateRows } from '../../platform/database/bulk';
import type { Row } from '../../platform/database/Table';
import { askNow } from '../../verdict/status/askNow';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import { monthOf, toIso } from '../../platform/time';
import { isWaiting, runsTable, updateRun, type RunRecord } from './RunRecord';

export type RunEnd =
  | ({ status: 'succeeded'; readWhileBroken?: boolean } & Partial<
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

/** Counts the time that some runs have held a runner against this month. */
export function recordRunTime(locked: LockedStatuses, runs: RunRecord[]): void {
  const month = monthOf(locked.now, locked.context.settings.timezone);
  for (const { dashboardId, startedAt } of runs) {
    if (startedAt !== null) {
      const runTime = Math.max(0, locked.now - startedAt);
      locked.record(dashboardId, { type: 'spent', month, runTime });
    }
  }
}

function closedRow({ run, end }: Closing, now: number): Row {
  return runsTable.toRow({
    id: run.id,
    restricted: run.restricted,
    stages: run.stages,
    streams: run.streams.map(stream => settle(stream, end.status, now)),
    samples: [],
    // Part of a result is no count to show, or to compare the next run with.
    rows: null,
    counting: end.status === 'succeeded' ? 'landed' : 'read',
    ...end,
    finishedAt: now,
    lease: null,
    leaseExpiresAt: null,
  });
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

/** Ends locked runs that are queued or running. Only those that another tool reports end elsewhere. */
export async function closeRuns(
  locked: LockedStatuses,
  closings: Closing[],
): Promise<void> {
  const { context, tx, now } = locked;
  recordRunTime(
    locked,
    closings.map(({ run }) => run),
  );
  const [ofChecks, ofRefreshes] = partition(
    closings,
    ({ run }) => run.purpose === 'check',
  );

  for (const { run } of ofChecks) {
    await tx('runs').where({ id: run.id }).delete();
    locked.record(run.dashboardId, {
      type: 'checks',
      facts: { checkRunId: null },
    });
  }

  await updateRows(
    tx,
    'runs',
    'id',
    ofRefreshes.map(each => closedRow(each, now)),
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
        ...end,
        id: run.id,
        version: run.version,
        trigger: run.trigger,
        startedAt: run.startedAt ?? run.queuedAt,
      },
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
