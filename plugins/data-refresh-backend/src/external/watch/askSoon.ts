import type { Context } from '../../platform/Context';
import { askNow } from '../../verdict/status/askNow';
import { reconcileOne } from '../../verdict/status/reconcile';
import type { Status } from '../../verdict/status/Status';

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
