import { DAY } from '../platform/time';
import type { DashboardRecord } from '../verdict/dashboards/DashboardRecord';
import type { LockedStatuses } from '../verdict/status/reconcile';
import { hasNoticeSince, post } from './outbox/deliveries';
import { pageLink } from './pageLink';
import { EVERYONE } from './routing/everyone';

const AT_MOST_EVERY = 7 * DAY;

/**
 * The last resort, for an incident that neither its owner nor an admin has heard
 * of in a day. Everyone is told, so the notice names no dashboard.
 */
export async function announceUnheard(
  { context, tx, now }: LockedStatuses,
  { entityRef, type }: DashboardRecord,
  openedAt: number,
): Promise<void> {
  context.logger.warn(
    `Nobody could be told of the trouble of ${entityRef}. Check its owner, and dataRefresh.admins.`,
  );
  if (
    now - openedAt < DAY ||
    (await hasNoticeSince(tx, EVERYONE, now - AT_MOST_EVERY))
  ) {
    return;
  }
  await post(
    tx,
    { route: EVERYONE },
    {
      type: 'notice',
      key: 'unheard',
      title: `A ${type} needs attention, and nobody could be told`,
      lines: [
        'Its alerts have reached no owner and no admin for a day, so this goes to everyone.',
        'If you run this portal, name a group with members in dataRefresh.admins.',
      ],
      link: pageLink(context.settings, { needsAttention: 'true' }),
    },
    now,
  );
}
