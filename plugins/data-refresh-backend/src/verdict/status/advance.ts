import { isEqual } from 'lodash';
import { earliest, hasCome, HOUR } from '../../platform/time';
import {
  isBehindUpstream,
  isLapsed,
  isLive,
  slotAfter,
  withDeadlines,
} from './deadlines';
import { declare } from './declare';
import { finish } from './finish';
import { reported, watched } from './outside';
import type { Status } from './Status';
import type { StatusEvent } from './StatusEvent';
import { troubleOf } from './verdict';

/** How long the first run after a standstill gets, before Stale is announced. */
const CATCH_UP = HOUR;

const ALWAYS_REVIEWED = ['declared', 'removed', 'planned', 'muted'];

function follow(status: Status, now: number): Status {
  if (!isBehindUpstream(status)) {
    return status;
  }
  // As a slot does, fresh upstream data cuts a long back-off short.
  const limit = Math.max(now, (status.lastRunAt ?? now) + HOUR);
  return {
    ...status,
    dueSince: status.dueSince ?? now,
    retryAt: status.retryAt && Math.min(status.retryAt, limit),
  };
}

function relisted(status: Status): Status {
  return { ...status, listings: status.listings + 1 };
}

function apply(status: Status, event: StatusEvent, now: number): Status {
  switch (event.type) {
    case 'declared':
      return declare(relisted(status), event.state, event.terms, now);
    case 'removed':
      return { ...relisted(status), removedAt: status.removedAt ?? now };
    case 'linked':
      return relisted(status);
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
      return finish(status, event.run, now);
    case 'reported':
      return reported(status, event.facts, now);
    case 'watched':
      return watched(status, event.facts, now);
    case 'upstreamRefreshed':
      return follow({ ...status, upstreamAt: event.upstreamAt }, now);
    case 'planned':
      return { ...status, plan: event.plan, lapsesAt: event.lapsesAt };
    case 'spent': {
      const earlier = status.runTimeMonth === event.month ? status.runTime : 0;
      return {
        ...status,
        runTimeMonth: event.month,
        runTime: earlier + event.runTime,
      };
    }
    case 'muted':
      return { ...status, mute: event.mute };
    default:
      return { ...status, ...event.facts };
  }
}

/** When its incidents next need a look. The runs of a healthy dashboard ask for none. */
function reviewAt(
  status: Status,
  event: StatusEvent,
  now: number,
): number | null {
  if (event.type === 'reviewed') {
    return event.facts.reviewAt;
  }
  const quiet =
    !ALWAYS_REVIEWED.includes(event.type) &&
    !hasCome(status.reviewAt, now) &&
    !troubleOf(status, now) &&
    !status.readWhileBroken &&
    !status.hasRoutedChecks &&
    status.openIncidents === 0 &&
    status.reviewedAs === '';
  return quiet
    ? earliest([status.staleAt, status.checkFailedAt, status.unknownAt])
    : now;
}

/** A status after an event, with its deadlines brought up to date. */
export function advance(
  before: Status,
  event: StatusEvent,
  now: number,
): Status {
  const status = withDeadlines(apply(before, event, now));
  const canRun = (of: Status): boolean => isLive(of) && !isLapsed(of, now);
  const restarts =
    canRun(status) &&
    before.version !== null &&
    (!canRun(before) || !isEqual(before.schedule, status.schedule));
  return {
    ...status,
    reviewAt: reviewAt(status, event, now),
    ...(restarts && {
      catchingUpUntil: Math.max(now, status.nextRunAt ?? now) + CATCH_UP,
    }),
  };
}
