import {
  OWNER,
  type Tier,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { map, sortBy } from 'lodash';
import { ownTierOf } from '../../verdict/board/tiers';
import {
  findDashboards,
  type DashboardRecord,
} from '../../verdict/dashboards/DashboardRecord';
import type { Relative } from '../../verdict/upstream/graph';
import type { AlertContext } from '../AlertContext';
import { expandRoutes } from '../routing/expandRoutes';
import { counted } from './counted';

const NAMED = 10;
const NAMED_IN_DIGEST = 3;

const FIELDS = [
  'id',
  'title',
  'type',
  'tier',
  'owner',
  'location',
  'alerts',
  'overrides',
  'hash',
] as const;

export type Affected = Pick<DashboardRecord, (typeof FIELDS)[number]>;

/** Those of some dependants that are in the catalog, by tier and then by title. */
export async function findAffected(
  db: Knex,
  dependants: Pick<Relative, 'id'>[],
): Promise<Affected[]> {
  const found = await findDashboards(
    db,
    { id: map(dependants, 'id') },
    ...FIELDS,
  );
  return sortBy(
    found.filter(({ hash }) => hash !== ''),
    ownTierOf,
    'title',
  );
}

/**
 * Backstage cannot ask a permission policy about a group or a channel, and a policy
 * can hide a dashboard even from its readers. So a route is told only the names that
 * it would learn anyway, from those dashboards' own alerts.
 */
export function mayBeNamed(
  context: AlertContext,
  dashboard: Affected,
  route: string,
): boolean {
  const to = dashboard.overrides?.alertsTo?.value ?? dashboard.alerts.to ?? [];
  return (
    context.settings.nameAffected === 'all' ||
    expandRoutes(context, [OWNER, ...to], dashboard).includes(route)
  );
}

/** Such as `"Board pack" (tier 1), "Sales" and 3 more`. */
export function listDashboards(
  named: Pick<Affected, 'title' | 'tier'>[],
  count: number,
  most = NAMED,
): string {
  const names = named
    .slice(0, most)
    .map(({ title, tier }) => `"${title}"${tier === 1 ? ' (tier 1)' : ''}`);
  const more = count - names.length;
  return new Intl.ListFormat('en-GB').format(
    more > 0 ? [...names, `${more} more`] : names,
  );
}

/** What one route is told of the things downstream. */
export interface Impact {
  lines: string[];
  /** The same in few words, for a message that many incidents share. */
  brief?: string;
  /** Of the most important dashboard that is named. */
  tier?: Tier;
}

export function describeAffected(
  context: AlertContext,
  affected: Affected[],
  route: string,
): Impact {
  const dashboards = affected.filter(({ type }) => type === 'dashboard');
  const named = dashboards.filter(each => mayBeNamed(context, each, route));
  const lines =
    affected.length > 0
      ? [`It affects ${counted(map(affected, 'type'))} downstream.`]
      : [];
  return named.length === 0
    ? { lines }
    : {
        lines: [
          ...lines,
          `${dashboards.length === 1 ? 'The dashboard is' : 'The dashboards are'} ${listDashboards(named, dashboards.length)}.`,
        ],
        brief: `It affects ${listDashboards(named, dashboards.length, NAMED_IN_DIGEST)}.`,
        tier: ownTierOf(named[0]),
      };
}
