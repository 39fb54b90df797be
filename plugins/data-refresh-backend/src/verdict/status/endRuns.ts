import { DAY, earliest, hasCome, HOUR } from '../../platform/time';
import {
  awaitsRetry,
  isInMaintenance,
  isLapsed,
  isRetrying,
  retryDeadline,
  slotAfter,
  withDeadlines,
} from './deadlines';
import { withExpectedSlot, withoutOverdueSlots } from './declare';
import type { Status } from './Status';
import type { EndedRun, ReportedHistory } from './StatusEvent';

/** An imported failure that is older than this is not news. */
const LONG_OVER = HOUR;

/** During maintenance, retries are no closer together than at this step of the back-off. */
const MAINTENANCE_BACKOFF = 3;

const NO_FAILURES = {
  failures: 0,
  failingSince: null,
  failedRunId: null,
  failureExplained: false,
  backoff: 0,
  retryAt: null,
};

/** Counts a run as the latest. A good run is served, and ends the failure streak. */
function count(before: Status, run: EndedRun): Status {
  const { id, startedAt, finishedAt } = run;
  const status = {
    ...before,
    lastRunId: id,
    lastStartAt: startedAt,
    lastRunAt: finishedAt,
  };
  switch (run.status) {
    case 'succeeded':
      return {
        ...status,
        ...NO_FAILURES,
        servedRunId: id,
        lastSuccessAt: finishedAt,
      };
    case 'failed':
      return {
        ...status,
        failedRunId: id,
        failures: status.failures + 1,
        failingSince: status.failingSince ?? finishedAt,
      };
    default:
      return status;
  }
}

/** Whether the dashboard has other data than before. */
export function hasNewData(before: Status, after: Status): boolean {
  return (
    after.servedRunId !== before.servedRunId ||
    after.lastSuccessAt !== before.lastSuccessAt
  );
}

function withNewData(
  status: Status,
  upstreamInTrouble: boolean,
  now: number,
): Status {
  const { upstreamAt, lastStartAt, lastSuccessAt, dueSince, kind } = status;
  const readWhileBroken = upstreamInTrouble && lastSuccessAt !== null;
  const behind = (upstreamAt ?? 0) > (lastStartAt ?? 0);
  return withExpectedSlot(
    {
      ...status,
      missedAt: null,
      dueSince: behind ? Math.max(dueSince ?? now, lastSuccessAt ?? 0) : null,
      readWhileBroken,
      runOwed: readWhileBroken && kind === 'queried',
    },
    now,
  );
}

/** Someone who has just pressed Run now needs no alert until the schedule takes over. */
function quietAfterRunNow(status: Status, now: number): number {
  return (
    earliest([slotAfter(status, now), withDeadlines(status).staleAt]) ??
    now + DAY
  );
}

/** What follows once runs have been counted, wherever they ran. */
function conclude(
  before: Status,
  counted: Status,
  decisive: EndedRun | undefined,
  upstreamInTrouble: boolean,
  now: number,
): Status {
  const newData = hasNewData(before, counted);
  if (!newData && counted.failedRunId === before.failedRunId) {
    return counted;
  }
  const status = newData
    ? withNewData(counted, upstreamInTrouble, now)
    : counted;
  const imported = before.watch?.answeredAt === null;
  let quietUntil = null;
  if (decisive?.trigger === 'on_demand') {
    quietUntil = quietAfterRunNow(status, now);
  } else if (imported && now - (decisive?.finishedAt ?? now) > LONG_OVER) {
    quietUntil = earliest([slotAfter(status, now), now + DAY]);
  }
  return {
    ...status,
    quietUntil,
    catchingUpUntil: decisive && !imported ? null : status.catchingUpUntil,
  };
}

/** A status whose retry is due at once. A manual dashboard gets one too. */
export function retryNow(status: Status, afresh: boolean, now: number): Status {
  const backoff = afresh || status.schedule === 'manual' ? 0 : status.backoff;
  return isRetrying(status) ? { ...status, backoff, retryAt: now } : status;
}

/** The retry that follows one of the portal's own failed runs. */
function retryAfter(
  run: EndedRun,
  status: Status,
  now: number,
): Partial<Status> {
  // Retry at once if, during the run, the query was edited, maintenance ended or the source came back.
  const { version, maintenanceEndedAt, retryAt } = status;
  const startsAfreshAt =
    status.backoff === 0 && hasCome(retryAt, now)
      ? retryAt
      : maintenanceEndedAt;
  if (run.version !== version || run.startedAt < (startsAfreshAt ?? 0)) {
    return { backoff: 0, retryAt: now };
  }
  // Maintenance uses up no step, apart from the single retry of a manual dashboard.
  if (isInMaintenance(status, now) && status.schedule !== 'manual') {
    const step = Math.max(status.backoff, MAINTENANCE_BACKOFF);
    return { retryAt: retryDeadline(status, step, now) };
  }
  const backoff = status.backoff + 1;
  return { backoff, retryAt: retryDeadline(status, backoff, now) };
}

/** The retry or the missed slot that one of the portal's own runs leaves behind. */
function leftBy(run: EndedRun, status: Status, now: number): Partial<Status> {
  if (run.status === 'failed') {
    return retryAfter(run, status, now);
  }
  if (hasCome(status.retryAt, now)) {
    // A retry that was cancelled or skipped must not come straight back.
    const backoff = Math.max(status.backoff, 1);
    const isCalledOff =
      run.trigger === 'retry' &&
      status.schedule === 'manual' &&
      awaitsRetry(status);
    return {
      retryAt: isLapsed(status, now)
        ? now + HOUR
        : retryDeadline(status, backoff, now),
      ...(isCalledOff && { backoff }),
    };
  }
  const madeUpFor = (status.lastSuccessAt ?? 0) >= (status.lastSlotAt ?? 0);
  const longWait = (status.nextSlotAt ?? Infinity) - now > DAY;
  return run.failure?.class === 'missed' && longWait && !madeUpFor
    ? { missedAt: status.missedAt ?? now }
    : {};
}

/** A status after the portal has ended its active run. */
export function finish(
  before: Status,
  run: EndedRun,
  upstreamInTrouble: boolean,
  now: number,
): Status {
  const counted = count(before, run);
  const status = {
    // Slots that came during the run, or waited behind retries, are passed over.
    ...withoutOverdueSlots(counted, now),
    ...leftBy(run, counted, now),
    activeRunId: null,
  };
  return conclude(before, status, run, upstreamInTrouble, now);
}

/** A status after reports from another tool. Reports come in any order, so nothing of the earlier count is kept. */
export function recount(
  before: Status,
  history: ReportedHistory,
  now: number,
): Status {
  const { last, decisive, served, failing, active, readWhileBroken } = history;
  // A run of only some parts does not count as having read new upstream data. If the portal starts the runs it does count, or the portal would start them for ever.
  const caughtUp =
    last?.status === 'succeeded' && !before.triggered ? (served ?? last) : last;
  const status = {
    ...before,
    ...NO_FAILURES,
    ...failing,
    readWhileBroken,
    worstParts: history.worstParts,
    failureExplained: !!history.failureExplained,
    servedRunId: served?.id ?? null,
    lastGoodRunId: history.good?.id ?? null,
    lastSuccessAt: served?.endedAt ?? null,
    lastRunId: last?.id ?? null,
    lastStartAt: caughtUp?.startedAt ?? null,
    lastRunAt: active?.queuedAt ?? last?.finishedAt ?? null,
    runCount: history.runCount,
    activeRunId: active?.id ?? null,
  };
  return conclude(before, status, decisive, readWhileBroken, now);
}
