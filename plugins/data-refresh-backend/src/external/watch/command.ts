import type { Context } from '../../platform/Context';
import { closeRun } from '../../refresh/runs/closeRun';
import {
  getRuns,
  isWaiting,
  lockRuns,
  updateRun,
  type Reported,
  type RunRecord,
} from '../../refresh/runs/RunRecord';
import type { Status } from '../../verdict/status/Status';
import { applyReports, changeOutside } from '../reports/applyReports';
import { isFault, keepFault, type ToolConnection } from './ToolConnection';

async function trigger(
  context: Context,
  connection: ToolConnection,
  target: unknown,
  waiting: RunRecord,
): Promise<void> {
  const outcome = await connection
    .call(session => session.trigger(target))
    .catch(keepFault);
  if (isFault(outcome) && outcome.error.kind === 'rate_limited') {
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
      if (isFault(outcome) && outcome.error.kind !== 'refused') {
        // The request may have arrived, so it is not repeated. If it did, a poll will find the run.
        await updateRun(locked.tx, run.id, {
          warnings: [
            `The tool did not confirm the start. ${outcome.error.message}`,
          ],
        });
        await closeRun(locked, run, { status: 'cancelled' });
        return;
      }

      // From here on the run is known by the tool's id, so an earlier one is never taken for it.
      const id = isFault(outcome) ? `refused-${run.id}` : outcome;
      await updateRun(locked.tx, run.id, { outsideId: id });
      const report = isFault(outcome)
        ? {
            id,
            status: 'failed' as const,
            message: `The tool refused to start it. ${outcome.error.message}`,
          }
        : { id, status: 'queued' as const };
      await applyReports(locked, dashboard, [
        { run: { ...report, queuedAt: run.queuedAt } },
      ]);
    },
  );
}

async function cancel(
  context: Context,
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
                `The tool did not cancel it. ${fault.error.message}`,
              ),
            },
          }
        : { reported: { ...reported, cancelSentAt: said(now) } },
    );
  });
}

/** Passes a Run now, a triggered slot or a Cancel on to the tool. */
export async function sendCommands(
  context: Context,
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
