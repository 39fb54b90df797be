import type {
  Failure,
  RunStatus,
  Stream,
} from 'backstage-plugin-data-refresh-common';
import { recordActivity } from '../activity/activity';
import { askNow } from '../status/askNow';
import type { Ledger } from '../status/reconcile';
import { monthOf, toIso } from '../time';
import { isWaiting, updateRun, type RunRecord } from './RunRecord';

export type Outcome =
  | ({ status: 'succeeded'; readWhileBroken?: boolean } & Partial<
      Pick<RunRecord, 'rows' | 'bytes' | 'rowDelta' | 'noChange' | 'warnings'>
    >)
  | { status: 'failed' | 'skipped'; failure: Failure }
  | { status: 'cancelled' };

function settle(stream: Stream, status: RunStatus, now: number): Stream {
  if (stream.state === 'running') {
    const state = status === 'failed' ? 'failed' : 'cancelled';
    return { ...stream, state, finishedAt: toIso(now) };
  }
  return stream.state === 'pending'
    ? { ...stream, state: 'cancelled' }
    : stream;
}

/** Counts the time that a run has held a runner against this month. */
export function recordRunTime(
  ledger: Ledger,
  { dashboardId, startedAt }: RunRecord,
): void {
  if (startedAt !== null) {
    const month = monthOf(ledger.now, ledger.context.settings.timezone);
    ledger.record(dashboardId, {
      type: 'spent',
      month,
      runTime: Math.max(0, ledger.now - startedAt),
    });
  }
}

/** Ends a locked run that is queued or running. Only those that another tool reports end elsewhere. */
export async function closeRun(
  ledger: Ledger,
  run: RunRecord,
  outcome: Outcome,
): Promise<void> {
  const { context, tx, now } = ledger;
  recordRunTime(ledger, run);
  if (run.purpose === 'check') {
    await tx('runs').where({ id: run.id }).delete();
    ledger.record(run.dashboardId, {
      type: 'checks',
      facts: { checkRunId: null },
    });
    return;
  }

  await updateRun(tx, run.id, {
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
  if (run.startedBy !== null && outcome.status === 'failed') {
    await recordActivity(tx, now, {
      kind: 'run',
      status: 'failed',
      dashboardId: run.dashboardId,
      actor: run.startedBy,
      text: `Run ${run.number} failed. ${outcome.failure.reason}`,
    });
  }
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

/** Cancels a locked run: at once if it is waiting, or else through its runner or tool. */
export async function cancelRun(ledger: Ledger, run: RunRecord): Promise<void> {
  if (isWaiting(run)) {
    await closeRun(ledger, run, { status: 'cancelled' });
  } else {
    await updateRun(ledger.tx, run.id, { cancelRequested: true });
    askNow(ledger, run.dashboardId);
  }
}
