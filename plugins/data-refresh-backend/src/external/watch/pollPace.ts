import { clamp } from 'lodash';
import type { Context } from '../../platform/Context';
import { getMark } from '../../platform/database/marks';
import { MINUTE, SECOND } from '../../platform/time';
import { askNow } from '../../verdict/status/askNow';
import { EARLY, UNKNOWN_AFTER } from '../../verdict/status/deadlines';
import { findDue } from '../../verdict/status/findStatuses';
import { reconcileAll, reconcileOne } from '../../verdict/status/reconcile';
import type { Status } from '../../verdict/status/Status';

/**
 * After a standstill of the portal, gives tools their usual time to answer before
 * anyone is alerted. Their dashboards stay Unknown until they do.
 */
export async function resumeWatching(context: Context): Promise<void> {
  const { db, clock } = context;
  const cutoff = clock() - UNKNOWN_AFTER;
  if (((await getMark(db, 'last_sweep')) ?? Infinity) > cutoff) {
    return;
  }
  const unknown = await findDue(db, 'pollAt', cutoff);
  await reconcileAll(
    context,
    unknown,
    'resume watching',
    async ({ get, record }, ids) => {
      for (const id of ids.filter(
        each => (get(each).watch?.dueAt ?? Infinity) < cutoff,
      )) {
        record(id, { type: 'watched', facts: { dueAt: cutoff } });
      }
    },
  );
}

/** Has a watched dashboard's tool asked at once, unless it has been within `lately`. */
export async function askSoon(
  context: Context,
  { dashboardId, watch, pollAt }: Status,
  lately: number,
): Promise<void> {
  const now = context.clock();
  const askedAt = Math.max(watch?.answeredAt ?? 0, watch?.silence?.at ?? 0);
  if (pollAt !== null && pollAt > now && now - askedAt >= lately) {
    await reconcileOne(context, dashboardId, async locked =>
      askNow(locked, dashboardId),
    );
  }
}

const IDLE = 15 * MINUTE;
/** Tools start their runs up to this late. */
const LATE = 20 * MINUTE;

/** The last slot, if its run has not been seen. */
export function awaitedSlot({
  lastSlotAt,
  lastStartAt,
}: Status): number | null {
  return lastSlotAt !== null && (lastStartAt ?? 0) < lastSlotAt - EARLY
    ? lastSlotAt
    : null;
}

/** How long to leave a tool alone after it has answered about a dashboard. */
export function pauseAfterAnswer(status: Status, now: number): number {
  const { activeRunId, lastRunAt } = status;
  if (activeRunId !== null) {
    return clamp(
      Math.round((now - (lastRunAt ?? now)) / 30),
      10 * SECOND,
      2 * MINUTE,
    );
  }
  const expected = now - (awaitedSlot(status) ?? -Infinity) < LATE;
  return expected ? 2 * MINUTE : IDLE;
}

/** How long to wait after a tool has failed to answer. */
export function pauseAfterSilence(silentSince: number, now: number): number {
  return clamp(Math.round((now - silentSince) / 3), 30 * SECOND, 5 * MINUTE);
}
