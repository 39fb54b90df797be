import { isEqual } from 'lodash';
import { hasCome, HOUR } from '../../platform/time';
import { isCause } from '../upstream/traceTrouble';
import {
  isBehindUpstream,
  mayRun,
  nextVerdictDeadline,
  slotAfter,
  withDeadlines,
} from './deadlines';
import { declare, withSchedule } from './declare';
import { finish, recount, retryNow } from './endRuns';
import { withoutFutureTimes } from './futureTimes';
import { isAboutToLearn } from './maintenance';
import type { Status, Watch } from './Status';
import type { StatusEvent } from './StatusEvent';
import { troubleOf } from './verdict';

/** How long the first run after a pause or a repair gets before Stale is announced. */
const CATCH_UP = HOUR;

const ALWAYS_REVIEWED = [
  'declared',
  'removed',
  'planned',
  'maintenance',
  'muted',
  'outdated',
];

function follow(status: Status, now: number): Status {
  if (!isBehindUpstream(status)) {
    return status;
  }
  // Fresh upstream data cuts a long back-off short, as a slot does.
  const limit = Math.max(now, (status.lastRunAt ?? now) + HOUR);
  return {
    ...status,
    dueSince: status.dueSince ?? now,
    retryAt: status.retryAt && Math.min(status.retryAt, limit),
  };
}

function watched(before: Status, facts: Partial<Watch>, now: number): Status {
  const watch = { ...before.watch!, ...facts };
  const status = { ...before, watch };
  return watch.followsTool
    ? withSchedule(status, watch.toolSchedule, now)
    : status;
}

function revised(status: Status): Status {
  return { ...status, catalogRevision: status.catalogRevision + 1 };
}

function apply(status: Status, event: StatusEvent, now: number): Status {
  switch (event.type) {
    case 'declared':
      return declare(revised(status), event.state, event.terms, now);
    case 'removed':
      return {
        ...revised(status),
        removedAt: status.removedAt ?? event.since ?? now,
      };
    case 'linked':
      return { ...revised(status), ...event.facts };
    case 'runsDropped':
      return {
        ...status,
        servedRunId: null,
        lastSuccessAt: null,
        firstSeenAt: now,
        readWhileBroken: false,
        runOwed: status.kind === 'queried' && status.schedule !== 'manual',
      };
    case 'owed':
      return { ...status, runOwed: true };
    case 'retryNow':
      return retryNow(status, event.afresh, now);
    case 'swept':
      return {
        ...status,
        lastSlotAt: event.slotAt,
        nextSlotAt: slotAfter(status, event.slotAt),
      };
    case 'queued':
      return {
        ...status,
        activeRunId: event.runId,
        runCount: status.runCount + 1,
        runOwed: false,
        lastRunAt: now,
      };
    case 'finished':
      return finish(status, event.run, !!event.upstreamInTrouble, now);
    case 'reported':
      return recount(status, event.history, now);
    case 'watched':
      return watched(status, event.facts, now);
    case 'upstreamRefreshed':
      return follow({ ...status, ...event.facts }, now);
    case 'outdated':
      return withoutFutureTimes(status, now);
    case 'reviewed':
      return {
        ...status,
        ...event.facts,
        ...(!isAboutToLearn(status, now) && { maintenanceEndedAt: null }),
      };
    default:
      return { ...status, ...event.facts };
  }
}

/** When the incidents are next reviewed. The runs of a healthy dashboard cause no review. */
function reviewAt(
  status: Status,
  event: StatusEvent,
  now: number,
): number | null {
  if (event.type === 'reviewed') {
    return status.reviewAt;
  }
  const quiet =
    !ALWAYS_REVIEWED.includes(event.type) &&
    !hasCome(status.reviewAt, now) &&
    !troubleOf(status, now) &&
    !status.readWhileBroken &&
    !status.reviewOnChange;
  return quiet ? nextVerdictDeadline(status, now) : now;
}

/** A status after an event, with its deadlines brought up to date. */
export function advance(
  before: Status,
  event: StatusEvent,
  now: number,
): Status {
  const status = withDeadlines(apply(before, event, now));
  // What holds no data of its own cannot keep bad data.
  status.readWhileBroken &&= status.deadline !== 'upstream';
  const restarts =
    mayRun(status, now) &&
    before.version !== null &&
    (!mayRun(before, now) || !isEqual(before.schedule, status.schedule));
  const recovers =
    before.version !== null &&
    isCause(before, false, now) &&
    !isCause(status, false, now);
  return {
    ...status,
    ...(recovers && { recoveredAt: now }),
    writtenAt: Math.max(status.writtenAt ?? now, now),
    reviewAt: reviewAt(status, event, now),
    ...(restarts && {
      catchingUpUntil: Math.max(now, status.nextRunAt ?? now) + CATCH_UP,
    }),
  };
}
