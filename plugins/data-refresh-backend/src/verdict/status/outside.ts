import type { Status, Watch } from './Status';
import { withSchedule, withExpectedSlot } from './declare';
import type { ReportedFacts } from './StatusEvent';

/** The facts of a status after its runs in another tool have changed. */
export function reported(
  before: Status,
  facts: ReportedFacts,
  now: number,
): Status {
  const status = { ...before, ...facts, backoff: 0, retryAt: null };
  if (facts.lastSuccessAt === before.lastSuccessAt) {
    return status;
  }
  const behind = (status.upstreamAt ?? 0) > (facts.lastStartAt ?? 0);
  const dueSince = behind ? (before.dueSince ?? now) : null;
  return withExpectedSlot({ ...status, missedAt: null, dueSince }, now);
}

/** The same after its tool has been asked, or is to be. */
export function watched(
  before: Status,
  facts: Partial<Watch>,
  now: number,
): Status {
  const watch = { ...before.watch!, ...facts };
  const status = { ...before, watch };
  return watch.followsTool
    ? withSchedule(status, watch.toolSchedule, now)
    : status;
}
