import {
  TROUBLE_VERDICTS,
  type DashboardSort,
  type Verdict,
} from 'backstage-plugin-data-refresh-common';
import type { Assessed, BoardView } from '../../verdict/board/BoardView';
import type { DependencyGraph } from '../../verdict/upstream/graph';

type Order = (a: Assessed, b: Assessed) => number;

const LAST = Number.MAX_SAFE_INTEGER;

const MOST_URGENT_FIRST: Verdict[] = [...TROUBLE_VERDICTS, 'upstream_problem'];

function urgency({ verdict }: Assessed): number {
  const rank = MOST_URGENT_FIRST.indexOf(verdict);
  return rank < 0 ? MOST_URGENT_FIRST.length : rank;
}

// A change of type or dependency replaces the graph.
const reaching = new WeakMap<DependencyGraph, Set<number>>();

/** The ids of the dashboards, and of the tables and jobs that they read at any depth. */
function reachingDashboards(view: BoardView): Set<number> {
  let ids = reaching.get(view.graph);
  if (!ids) {
    ids = new Set(
      view
        .in('all')
        .filter(({ type }) => type === 'dashboard')
        .map(({ dashboard }) => dashboard.id),
    );
    for (const id of ids) {
      for (const { upstreamId } of view.graph.upstreams.get(id) ?? []) {
        ids.add(upstreamId);
      }
    }
    reaching.set(view.graph, ids);
  }
  return ids;
}

/**
 * What needs attention comes first, led by what readers feel: dashboards, and the
 * tables and jobs behind them. The other dashboards follow, and then the rest.
 */
function problemsFirst(view: BoardView): Order {
  const leads = ({ type, needsAttention, dashboard }: Assessed): boolean =>
    type === 'dashboard' ||
    (needsAttention && reachingDashboards(view).has(dashboard.id));
  return (a, b) =>
    Number(b.needsAttention) - Number(a.needsAttention) ||
    Number(leads(b)) - Number(leads(a)) ||
    (a.verdict === b.verdict ? 0 : urgency(a) - urgency(b)) ||
    b.failures - a.failures ||
    (a.lastSuccessAt ?? 0) - (b.lastSuccessAt ?? 0);
}

// Ties stay in the board's order, by name.
const ORDERS: Record<DashboardSort, (view: BoardView) => Order> = {
  problems: problemsFirst,
  nextRun: () => (a, b) => (a.nextRunAt ?? LAST) - (b.nextRunAt ?? LAST),
  lastRun: () => (a, b) => (b.lastRunAt ?? 0) - (a.lastRunAt ?? 0),
  name: () => () => 0,
};

/** The first `count` in some order. Sorting them all would take most of a request's time. */
export function firstBy(
  view: BoardView,
  assessed: readonly Assessed[],
  sort: DashboardSort,
  count: number,
): Assessed[] {
  const order = ORDERS[sort](view);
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
