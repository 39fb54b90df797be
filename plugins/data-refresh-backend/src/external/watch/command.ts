import { closeRun } from '../../refresh/runs/closeRun';
import { enqueueRuns } from '../../refresh/runs/enqueueRuns';
import {
  getRuns,
  isWaiting,
  lockRuns,
  updateRun,
  type Reported,
  type RunRecord,
} from '../../refresh/runs/RunRecord';
import type { SourceContext } from '../../refresh/SourceContext';
import { mayRun } from '../../verdict/status/deadlines';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { Status } from '../../verdict/status/Status';
import { applyReports, changeOutside } from '../reports/applyReports';
import { keepFault, ToolFault, type ToolConnection } from './ToolConnection';

const UNCONFIRMED = 'The tool did not confirm the start.';

async function trigger(
  context: SourceContext,
  connection: ToolConnection,
  target: unknown,
  waiting: RunRecord,
): Promise<void> {
  const reply = await connection
    .call(session => session.trigger(target))
    .catch(keepFault);
  if (reply instanceof ToolFault && reply.kind === 'rate_limited') {
    return;
  }

  await changeOutside(
    context,
    waiting.dashboardId,
    async (locked, dashboard) => {
      const [run] = await lockRuns(locked.tx, [waiting.id]);
      if (!isWaiting(run)) {
        return;
      }
      if (reply instanceof ToolFault && reply.kind !== 'refused') {
        // The request may have arrived, so it is not repeated until a poll has found no such run.
        await updateRun(locked.tx, run.id, {
          warnings: [`${UNCONFIRMED} ${reply.message}`],
        });
        await closeRun(locked, run, { status: 'cancelled' });
        return;
      }

      // From here on the run is known by the tool's id, so an earlier one is never taken for it.
      const id = reply instanceof ToolFault ? `refused-${run.id}` : reply;
      await updateRun(locked.tx, run.id, { outsideId: id });
      const report =
        reply instanceof ToolFault
          ? {
              id,
              status: 'failed' as const,
              message: `The tool refused to start it. ${reply.message}`,
            }
          : { id, status: 'queued' as const };
      await applyReports(locked, dashboard, [
        { run: { ...report, queuedAt: run.queuedAt } },
      ]);
    },
  );
}

/** For a tool that answers again after an outage: repeats a scheduled start that never reached it. */
export async function repeatLostStart(
  locked: LockedStatuses,
  dashboardId: number,
): Promise<void> {
  const status = locked.get(dashboardId);
  const { triggered, activeRunId, lastRunId, lastSuccessAt } = status;
  if (!triggered || activeRunId !== null || !mayRun(status, locked.now)) {
    return;
  }
  const [last] = await getRuns(locked.tx, [lastRunId]);
  if (
    last?.warnings[0]?.startsWith(UNCONFIRMED) &&
    ['scheduled', 'retry'].includes(last.trigger) &&
    (lastSuccessAt ?? 0) < last.queuedAt
  ) {
    await enqueueRuns(locked, [{ dashboardId, trigger: 'retry' }]);
  }
}

async function cancel(
  context: SourceContext,
  connection: ToolConnection,
  target: unknown,
  run: RunRecord,
): Promise<void> {
  const fault = await connection
    .call(session => session.cancel(target, run.outsideId!))
    .catch(keepFault);
  await changeOutside(context, run.dashboardId, async ({ tx, now }) => {
    const [{ reported }] = await lockRuns(tx, [run.id]);
    const said = (value: unknown): Reported[string] => ({ value, rank: [] });
    // If the tool would not stop it, a failure of its own must not pass for a cancellation.
    await updateRun(
      tx,
      run.id,
      fault
        ? {
            cancelRequested: false,
            reported: {
              ...reported,
              'warning:cancel': said(
                `The tool did not cancel it. ${fault.message}`,
              ),
            },
          }
        : { reported: { ...reported, cancelSentAt: said(now) } },
    );
  });
}

/** Passes a Run now, a triggered slot or a Cancel on to the tool. */
export async function sendCommands(
  context: SourceContext,
  connection: ToolConnection,
  target: unknown,
  statuses: Status[],
): Promise<void> {
  for (const run of await getRuns(
    context.db,
    statuses.map(status => status.activeRunId),
  )) {
    if (isWaiting(run) && run.kind === 'watched') {
      await trigger(context, connection, target, run);
    } else if (
      run.cancelRequested &&
      run.outsideId !== null &&
      !run.reported?.cancelSentAt
    ) {
      await cancel(context, connection, target, run);
    }
  }
}
