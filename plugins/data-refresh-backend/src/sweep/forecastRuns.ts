import { advance } from '../verdict/status/advance';
import { isDriven, isOwed } from '../verdict/status/deadlines';
import type { Status } from '../verdict/status/Status';
import type { UpstreamState } from '../verdict/status/verdict';
import { dueWork } from './dueWork';

/** A status after a run that succeeds as soon as it starts. */
function afterGoodRun(status: Status, at: number): Status {
  return advance(
    status,
    {
      type: 'finished',
      run: {
        id: 0,
        status: 'succeeded',
        version: status.version!,
        trigger: 'scheduled',
        startedAt: at,
        finishedAt: at,
      },
    },
    at,
  );
}

/**
 * The runs that the sweep will start or expect, if each succeeds. It plays the
 * sweep's own decisions forward on a copy of the status.
 */
export function forecastRuns(
  from: Status,
  upstream: UpstreamState,
  {
    now,
    missedAfter,
    count,
  }: { now: number; missedAfter: number; count: number },
): { at: number; isRetry: boolean }[] {
  const runs: ReturnType<typeof forecastRuns> = [];
  let status =
    isDriven(from) && from.activeRunId !== null
      ? afterGoodRun(from, now)
      : from;
  let at = now;

  while (runs.length < count) {
    const work = dueWork(status, at, missedAfter);
    if (work?.slotAt !== undefined) {
      status = advance(status, { type: 'swept', slotAt: work.slotAt }, at);
    }
    if (work?.action === 'pass_over') {
      // Another tool starts this run.
      runs.push({ at: work.slotAt, isRetry: false });
    } else if (
      work
        ? work.action !== 'miss'
        : upstream === 'healthy' && isOwed(status, at)
    ) {
      runs.push({ at, isRetry: work?.action === 'retry' });
      status = afterGoodRun(status, at);
    } else if (status.nextRunAt === null) {
      break;
    } else {
      at = status.nextRunAt;
    }
  }
  return runs;
}
