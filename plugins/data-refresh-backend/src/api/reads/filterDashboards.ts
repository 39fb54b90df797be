import {
  ITEM_TYPES,
  type DashboardsQuery,
  type Facets,
  type ItemType,
} from 'backstage-plugin-data-refresh-common/internal';
import { intersection, uniq } from 'lodash';
import type { Assessed } from '../../verdict/board/BoardView';
import type { Listed } from '../../verdict/dashboards/findListed';
import { matchesSearch } from './matchesSearch';

type DashboardFilter = Pick<
  DashboardsQuery,
  | 'verdict'
  | 'state'
  | 'stoppedBy'
  | 'owner'
  | 'source'
  | 'type'
  | 'project'
  | 'tag'
  | 'search'
  | 'needsAttention'
  | 'inProgress'
>;

/** The lapsed plan that has stopped a dashboard. An archived dashboard had stopped already. */
export function stoppingPlanOf({
  lapsed,
  state,
  status,
}: Assessed): string | null {
  return lapsed && state !== 'archived' ? status.plan : null;
}

export function filterDashboards(
  assessed: readonly Assessed[],
  {
    verdict,
    state,
    stoppedBy,
    owner,
    source,
    type,
    project,
    tag,
    search,
    needsAttention,
    inProgress,
  }: DashboardFilter,
): Assessed[] {
  const isFound = matchesSearch(search);
  const isAmong = (
    wanted: string[] | undefined,
    value: string | null,
  ): boolean => !wanted || (value !== null && wanted.includes(value));
  return assessed.filter(
    each =>
      isAmong(verdict, each.verdict) &&
      isAmong(state, each.state) &&
      (stoppedBy === undefined || stoppingPlanOf(each) === stoppedBy) &&
      (!owner || isAmong(owner, each.dashboard.owner)) &&
      (!source || isAmong(source, each.dashboard.source)) &&
      isAmong(type, each.type) &&
      (!project || isAmong(project, each.dashboard.project)) &&
      (!tag || each.dashboard.tags.some(one => tag.includes(one))) &&
      (!search || isFound(each.dashboard)) &&
      (needsAttention === undefined ||
        each.needsAttention === needsAttention) &&
      (inProgress === undefined || each.inProgress === inProgress),
  );
}

export function facetsOf(listed: readonly Listed[]): Facets {
  const valuesOf = (
    key: 'owner' | 'source' | 'type' | 'project' | 'tags',
  ): string[] =>
    uniq(listed.flatMap(({ dashboard }) => dashboard[key] ?? [])).sort();
  return {
    owners: valuesOf('owner'),
    sources: valuesOf('source'),
    types: intersection(ITEM_TYPES, valuesOf('type') as ItemType[]),
    projects: valuesOf('project'),
    tags: valuesOf('tags'),
  };
}
