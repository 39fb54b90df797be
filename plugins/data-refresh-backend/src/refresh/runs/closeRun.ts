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
import type { Ledger } from '../../verdict/status/reconcile';
import { monthOf, toIso } from '../../platform/time';
import { isWaiting, runsTable, updateRun, type RunRecord } from './RunRecord';

export type Outcome =
  | ({ status: 'succeeded'; readWhileBroken?: boolean } & Partial<
      Pick<RunRecord, 'rows' | 'bytes' | 'rowDelta' | 'noChange' | 'warnings'>
    >)
  | { status: 'failed' | 'skipped'; failure: Failure }
  | { status: 'cancelled' };

export interface Closing {
  run: RunRecord;
  outcome: Outcome;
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
export function recordRunTime(ledger: Ledger, runs: RunRecord[]): void {
  const month = monthOf(ledger.now, ledger.context.settings.timezone);
  for (const { dashboardId, startedAt } of runs) {
    if (startedAt !== null) {
      const runTime = Math.max(0, ledger.now - startedAt);
      ledger.record(dashboardId, { type: 'spent', month, runTime });
    }
  }
}

function closedRow({ run, outcome }: Closing, now: number): Row {
  return runsTable.toRow({
    id: run.id,
    restricted: run.restricted,
    stages: run.stages,
    streams: run.streams.map(stream => settle(stream, outcome.status, now)),
    samples: [],
    // Part of a result is no count to show, or to compare the next run with.
    rows: null,
    counting: outcome.status === 'succeeded' ? 'landed' : 'read',
    ...outcome,
    finishedAt: now,
    lease: null,
    leaseExpiresAt: null,
  });
}

function activityOf({ run, outcome }: Closing): Entry[] {
  return run.startedBy !== null && outcome.status === 'failed'
    ? [
        {
          kind: 'run',
          status: 'failed',
          dashboardId: run.dashboardId,
          actor: run.startedBy,
          text: `Run ${run.number} failed. ${outcome.failure.reason}`,
        },
      ]
    : [];
}

/** Ends locked runs that are queued or running. Only those that another tool reports end elsewhere. */
export async function closeRuns(
  ledger: Ledger,
  closings: Closing[],
): Promise<void> {
  const { context, tx, now } = ledger;
  recordRunTime(
    ledger,
    closings.map(({ run }) => run),
  );
  const [ofChecks, ofRefreshes] = partition(
    closings,
    ({ run }) => run.purpose === 'check',
  );

  for (const { run } of ofChecks) {
    await tx('runs').where({ id: run.id }).delete();
    ledger.record(run.dashboardId, {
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
  for (const { run, outcome } of ofRefreshes) {
    context.changes.emitOnCommit(tx, 'runEnded', {
      status: outcome.status,
      source: run.source,
    });
    ledger.record(run.dashboardId, {
      type: 'finished',
      run: {
        ...outcome,
        id: run.id,
        version: run.version,
        trigger: run.trigger,
        startedAt: run.startedAt ?? run.queuedAt,
      },
    });
  }
}

export function closeRun(
  ledger: Ledger,
  run: RunRecord,
  outcome: Outcome,
): Promise<void> {
  return closeRuns(ledger, [{ run, outcome }]);
}

/** Cancels a locked run: at once if it is waiting, or else through its runner or tool. */
export async function cancelRun(ledger: Ledger, run: RunRecord): Promise<void> {
  if (isWaiting(run)) {
    await closeRun(ledger, run, { status: 'cancelled' });
  } else {
    await updateRun(ledger.tx, run.id, { cancelRequested: true });
    askNow(ledger, run.dashboardId);
  }
}
