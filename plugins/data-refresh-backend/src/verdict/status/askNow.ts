import type { LockedStatuses } from './reconcile';

/** Has a locked dashboard's tool asked at once, if it is watched. */
export function askNow(
  { get, record, now }: LockedStatuses,
  dashboardId: number,
): void {
  const { watch } = get(dashboardId);
  if (watch) {
    // Always another value, by which a poll in flight sees that it is wanted again.
    const askAt = watch.askAt === now ? now - 1 : now;
    record(dashboardId, { type: 'watched', facts: { askAt } });
  }
}
