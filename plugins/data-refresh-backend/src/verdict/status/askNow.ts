import type { LockedStatuses } from './reconcile';

/** Has a locked dashboard's tool asked at once, if it is watched. */
export function askNow(
  { get, record, now }: LockedStatuses,
  dashboardId: number,
  { inFull = false } = {},
): void {
  const { watch } = get(dashboardId);
  if (watch) {
    const facts = {
      askAt: now,
      requests: watch.requests + 1,
      askInFull: inFull || watch.askInFull,
    };
    record(dashboardId, { type: 'watched', facts });
  }
}
