import type { Knex } from 'knex';
import { recordActivity } from '../platform/activity';
import type { Notice } from '../refresh/plans/notices';
import type { PlanState } from '../refresh/plans/planState';
import { selectDashboardsOf } from '../verdict/dashboards/DashboardRecord';
import type { AlertContext } from './AlertContext';
import { post } from './outbox/deliveries';
import { expandRoutes } from './routing/expandRoutes';

/** Posts a plan's notices to its owners, the admins and its `notify`. */
export async function announcePlan(
  context: AlertContext,
  tx: Knex.Transaction,
  plan: PlanState,
  notices: Notice[],
): Promise<void> {
  const { clock, settings } = context;
  const owners: string[] = await selectDashboardsOf(tx, plan)
    .whereNot({ hash: '' })
    .whereNotNull('owner')
    .clearSelect()
    .distinct()
    .pluck('owner');
  // Anyone can name an owner in the catalog, so those owners get no `ownerRoutes`.
  const routes = new Set([
    ...expandRoutes(context, [
      ...plan.owners,
      ...settings.admins,
      ...plan.notify,
    ]),
    ...owners,
  ]);
  for (const { key, title, text } of notices) {
    const lines = [
      text,
      ...(plan.renewUrl ? [`Renew it at ${plan.renewUrl}`] : []),
    ];
    await recordActivity(tx, clock(), {
      kind: 'plan',
      plan: plan.name,
      text: `${title}. ${text}`,
    });
    for (const route of routes) {
      await post(
        tx,
        { route },
        {
          type: 'notice',
          key: `plan:${plan.name}:${key}`,
          title,
          lines,
          link: settings.pageUrl,
        },
        clock(),
      );
    }
  }
}
