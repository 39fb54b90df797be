import { clamp } from 'lodash';
import { EARLY } from '../../verdict/status/deadlines';
import type { Status } from '../../verdict/status/Status';
import { MINUTE, SECOND } from '../../platform/time';

const IDLE = 15 * MINUTE;
/** Tools start their runs up to this late. */
const LATE = 20 * MINUTE;

/** How long to leave a tool alone after it has answered about a dashboard. */
export function pauseAfterAnswer(
  { activeRunId, lastRunAt, lastSlotAt, lastStartAt }: Status,
  now: number,
): number {
  if (activeRunId !== null) {
    return clamp(
      Math.round((now - (lastRunAt ?? now)) / 30),
      10 * SECOND,
      2 * MINUTE,
    );
  }
  const expected =
    lastSlotAt !== null &&
    now - lastSlotAt < LATE &&
    (lastStartAt ?? 0) < lastSlotAt - EARLY;
  return expected ? 2 * MINUTE : IDLE;
}

/** The same after it has failed to, since `silentSince`. */
export function pauseAfterSilence(silentSince: number, now: number): number {
  return clamp(Math.round((now - silentSince) / 3), 30 * SECOND, 5 * MINUTE);
}
