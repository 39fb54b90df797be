import { mapValues, pick } from 'lodash';
import { earliest, hasCome, MINUTE, movedBack } from '../../platform/time';
import { retryDeadline } from './deadlines';
import { firstSlot, withExpectedSlot } from './declare';
import type { Status } from './Status';

/** The clocks of replicas may differ by this much. */
export const CLOCK_TOLERANCE = MINUTE;

/**
 * How far to move back the times that were stored while the clock was ahead,
 * or zero. The latest of them lands just before `now`, so their order is kept.
 */
export function clockLead({ writtenAt }: Status, now: number): number {
  const lead = (writtenAt ?? now) - now;
  return lead > CLOCK_TOLERANCE ? lead + 1 : 0;
}

/** A status whose past lies in the past again, with the waits that followed from it. */
export function withoutFutureTimes(before: Status, now: number): Status {
  const lead = clockLead(before, now);
  if (lead === 0) {
    return before;
  }
  const back = <T extends number | null>(time: T): T =>
    movedBack(time, now, lead);
  const { schedule, watch, nextSlotAt, backoff } = before;
  const moved = {
    ...before,
    ...mapValues(
      pick(
        before,
        'removedAt',
        'lastSlotAt',
        'lastRunAt',
        'lastStartAt',
        'lastSuccessAt',
        'failingSince',
        'recoveredAt',
        'unlinkedTroubleAt',
        'upstreamAt',
        'dueSince',
        'maintenanceEndedAt',
        'quietUntil',
        'catchingUpUntil',
      ),
      back,
    ),
    writtenAt: now,
    firstSeenAt: back(before.firstSeenAt),
    // That slot is still to come.
    missedAt: hasCome(before.missedAt, now) ? before.missedAt : null,
    watch: watch && {
      ...watch,
      askAt: now,
      dueAt: Math.min(watch.dueAt, now),
      answeredAt: back(watch.answeredAt),
      scheduleReadAt: back(watch.scheduleReadAt),
      silence: watch.silence && {
        ...watch.silence,
        since: back(watch.silence.since),
        at: back(watch.silence.at),
      },
    },
  };
  const status = withExpectedSlot(
    {
      ...moved,
      nextSlotAt: earliest([
        nextSlotAt,
        firstSlot(schedule, moved.lastSlotAt, now),
      ]),
    },
    now,
  );
  return {
    ...status,
    retryAt:
      status.retryAt &&
      Math.min(
        status.retryAt,
        backoff ? retryDeadline(status, backoff, status.lastRunAt!) : now,
      ),
  };
}
