import {
  TROUBLE_VERDICTS,
  type DashboardSort,
  type DashboardsQuery,
  type Facets,
} from 'backstage-plugin-data-refresh-common';
import { uniq } from 'lodash';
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
  | 'search'
  | 'needsAttention'
  | 'inProgress'
>;

type Order = (a: Assessed, b: Assessed) => number;

const LAST = Number.MAX_SAFE_INTEGER;

function urgency({ verdict }: Assessed): number {
  const rank = TROUBLE_VERDICTS.findIndex(each => each === verdict);
  return rank < 0 ? TROUBLE_VERDICTS.length : rank;
}

// Ties stay in the board's order, by name.
const ORDERS: Record<DashboardSort, Order> = {
  problems: (a, b) =>
    Number(b.needsAttention) - Number(a.needsAttention) ||
    (a.verdict === b.verdict ? 0 : urgency(a) - urgency(b)) ||
    b.failures - a.failures ||
    (a.lastSuccessAt ?? 0) - (b.lastSuccessAt ?? 0),
  nextRun: (a, b) => (a.nextRunAt ?? LAST) - (b.nextRunAt ?? LAST),
  lastRun: (a, b) => (b.lastRunAt ?? 0) - (a.lastRunAt ?? 0),
  name: () => 0,
};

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
      (!search || isFound(each.dashboard)) &&
      (needsAttention === undefined ||
        each.needsAttention === needsAttention) &&
      (inProgress === undefined || each.inProgress === inProgress),
  );
}

/** The first `count` in some order. Sorting them all would take most of a request's time. */
export function firstBy(
  assessed: readonly Assessed[],
  sort: DashboardSort,
  count: number,
): Assessed[] {
  const order = ORDERS[sort];
  let kept: Assessed[] = [];
  let worst: Assessed | undefined;
  for (const each of assessed) {
    if ((!worst || order(each, worst) < 0) && kept.push(each) === 2 * count) {
      kept = kept.sort(order).slice(0, count);
      worst = kept[count - 1];
    }
  }
  return kept.sort(order).slice(0, count);
}

export function facetsOf(listed: readonly Listed[]): Facets {
  const valuesOf = (key: 'owner' | 'source'): string[] =>
    uniq(listed.flatMap(({ dashboard }) => dashboard[key] ?? [])).sort();
  return { owners: valuesOf('owner'), sources: valuesOf('source') };
}
