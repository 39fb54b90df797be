import type { Knex } from 'knex';
import { recordActivity } from '../platform/activity';
import type { Context } from '../platform/Context';
import { post } from './outbox/deliveries';
import { expandRoutes } from './routing/expandRoutes';
import type { Notice } from '../refresh/plans/notices';
import { selectMembers, type PlanState } from '../refresh/plans/planState';

/** Posts a plan's notices to its owners, the admins and its `notify`. */
export async function announce(
  context: Context,
  tx: Knex.Transaction,
  plan: PlanState,
  notices: Notice[],
): Promise<void> {
  const { clock, settings } = context;
  const owners: string[] = await selectMembers(tx, plan)
    .whereNot({ hash: '' })
    .whereNotNull('owner')
    .clearSelect()
    .distinct()
    .pluck('owner');
  // Owners found through the catalog get no further routes: they name themselves.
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
