import {
  followsUpstream,
  latestSlot,
} from 'backstage-plugin-data-refresh-common/internal';
import { isDriven, isRetrying } from '../verdict/status/deadlines';
import type { Status } from '../verdict/status/Status';

type DueWork =
  | { action: 'retry' | 'follow'; slotAt?: undefined }
  | { action: 'run' | 'miss' | 'pass_over'; slotAt: number };

/** What the sweep owes a dashboard at `now`, if anything. */
export function dueWork(
  status: Status,
  now: number,
  missedAfter: number,
): DueWork | undefined {
  if (status.nextRunAt === null || status.nextRunAt > now) {
    return undefined;
  }
  if (isRetrying(status)) {
    return { action: 'retry' };
  }
  if (followsUpstream(status.schedule)) {
    return { action: 'follow' };
  }
  // However many slots are overdue, only the latest counts.
  const slotAt = latestSlot(status.schedule, status.nextRunAt, now);
  if (status.activeRunId !== null || !isDriven(status)) {
    return { action: 'pass_over', slotAt };
  }
  return { action: now - slotAt > missedAfter ? 'miss' : 'run', slotAt };
}
