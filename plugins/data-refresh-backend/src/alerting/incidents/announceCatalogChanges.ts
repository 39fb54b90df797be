import { randomUUID } from 'node:crypto';
import { OWNER } from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { map, union, uniq } from 'lodash';
import type { Handover } from '../../catalog/SyncListeners';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import { describeCatalogError } from '../../verdict/status/sentences';
import type { AlertContext } from '../AlertContext';
import { post, type Draft } from '../outbox/deliveries';
import { pageLink } from '../pageLink';
import { expandRoutes } from '../routing/expandRoutes';
import { counted } from './counted';
import { NOT_BEGUN } from './escalation';
import { recordOnOpenIncidents } from './events';
import { incidentsTable } from './records';
import { listed } from './sharedMessages';

interface News {
  dashboard: DashboardRecord;
  routes: string[];
  line: string;
}

/** Posts one notice to each route, however many dashboards it is about. */
async function postOnceARoute(
  { clock, settings }: AlertContext,
  tx: Knex.Transaction,
  news: News[],
  headline: string,
  advice: string,
): Promise<void> {
  const byRoute = Map.groupBy(
    news.flatMap(each => each.routes.map(route => ({ ...each, route }))),
    each => each.route,
  );
  for (const [route, own] of byRoute) {
    const { entityRef, title } = own[0].dashboard;
    const draft: Draft = {
      type: 'notice',
      key: randomUUID(),
      title: `${own.length === 1 ? title : counted(own.map(each => each.dashboard.type))}: ${headline}`,
      lines: [...listed(uniq(map(own, 'line'))), advice],
      link: pageLink(settings, { dashboard: entityRef }),
    };
    await post(tx, { route }, draft, clock());
  }
}

/** Tells the earlier and the new owners. Open incidents become unacknowledged and unassigned, and their time to escalation restarts. */
export async function announceHandovers(
  context: AlertContext,
  tx: Knex.Transaction,
  handovers: Handover[],
): Promise<void> {
  const ids = handovers.map(({ before }) => before.id);
  await incidentsTable.update(
    tx,
    { dashboardId: ids, closedAt: null },
    {
      ...NOT_BEGUN,
      acknowledgedAt: null,
      acknowledgedBy: null,
      assignee: null,
    },
  );
  await recordOnOpenIncidents(tx, ids, context.clock(), {
    type: 'assigned',
    text: 'The incident passed to a new owner, so it is now unassigned and not acknowledged.',
  });
  const claimEnds = handovers.some(
    ({ before, after }) => before.claimed && before.location !== after.location,
  );
  await postOnceARoute(
    context,
    tx,
    handovers.map(({ before, after }) => ({
      dashboard: before,
      routes: union(
        expandRoutes(context, [OWNER], before),
        expandRoutes(context, [OWNER], after),
      ),
      line: `"${before.title}" has passed from ${before.owner ?? 'no owner'} to ${after.owner ?? 'no owner'}.`,
    })),
    'the owner has changed',
    `Data keys, mutes and overrides of who is told have ended. Ping, report, badge and status keys still work${claimEnds ? ' unless they were made under a claim that has ended' : ''}, and the new owner can revoke them under Settings.`,
  );
}

export function announceCatalogErrors(
  context: AlertContext,
  tx: Knex.Transaction,
  frozen: DashboardRecord[],
): Promise<void> {
  return postOnceARoute(
    context,
    tx,
    frozen.map(dashboard => ({
      dashboard,
      routes: expandRoutes(context, [OWNER], dashboard),
      line: describeCatalogError(dashboard.catalogError!, {
        withMessage: true,
      }),
    })),
    'edits have no effect',
    'Until that is repaired, refreshes and checks go on as the catalog last read them.',
  );
}
