import { EVERYONE } from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { map, sortBy } from 'lodash';
import type { Settings } from '../../platform/config/readSettings';
import {
  findDashboards,
  type DashboardRecord,
} from '../../verdict/dashboards/DashboardRecord';
import { listNames } from '../../verdict/status/sentences';
import type { Relative } from '../../verdict/upstream/graph';
import { counted } from './counted';

const NAMED = 10;

export type Affected = Pick<
  DashboardRecord,
  'title' | 'type' | 'owner' | 'operators' | 'readers'
>;

/** Those of some dependants that are in the catalog, by title. */
export async function findAffected(
  db: Knex,
  dependants: Relative[],
): Promise<Affected[]> {
  const found = await findDashboards(
    db,
    { id: map(dependants, 'id') },
    'title',
    'type',
    'owner',
    'operators',
    'readers',
    'hash',
  );
  return sortBy(
    found.filter(({ hash }) => hash !== ''),
    'title',
  );
}

/** A permission policy cannot be asked about a group or a channel, so a role in the dashboard stands in for its answer. */
function mayBeNamed(
  { owner, operators, readers }: Affected,
  route: string,
  { nameAffected, admins }: Settings,
): boolean {
  return (
    nameAffected === 'all' ||
    [owner, ...operators, ...readers, ...admins].some(
      ref => ref === route || ref === EVERYONE,
    )
  );
}

/** What an alert to one route says of the things downstream. */
export function describeAffected(
  affected: Affected[],
  route: string,
  settings: Settings,
): string[] {
  if (affected.length === 0) {
    return [];
  }
  const dashboards = affected.filter(({ type }) => type === 'dashboard');
  const names = map(
    dashboards.filter(each => mayBeNamed(each, route, settings)),
    'title',
  );
  return [
    `It affects ${counted(map(affected, 'type'))} downstream.`,
    ...(names.length > 0
      ? [
          `${dashboards.length === 1 ? 'The dashboard is' : 'The dashboards are'} ${listNames(names, dashboards.length, NAMED)}.`,
        ]
      : []),
  ];
}
