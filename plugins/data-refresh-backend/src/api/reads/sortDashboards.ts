import {
  TROUBLE_VERDICTS,
  type DashboardSort,
  type Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Assessed, BoardView, Scope } from '../../verdict/board/BoardView';
import { readerCountsIn } from '../../verdict/board/readerCounts';
import { perScope, tiersIn } from '../../verdict/board/tiers';

type Order = (a: Assessed, b: Assessed) => number;

const LAST = Number.MAX_SAFE_INTEGER;

const MOST_URGENT_FIRST: Verdict[] = [...TROUBLE_VERDICTS, 'upstream_problem'];

function urgency({ verdict }: Assessed): number {
  const rank = MOST_URGENT_FIRST.indexOf(verdict);
  return rank < 0 ? MOST_URGENT_FIRST.length : rank;
}

/** The ids of the dashboards, and of the tables and jobs that they read at any depth. */
const reachingDashboards = perScope((view, visible) => {
  const ids = new Set(
    view
      .in(visible)
      .filter(({ type }) => type === 'dashboard')
      .map(({ dashboard }) => dashboard.id),
  );
  for (const id of ids) {
    for (const { upstreamId } of view.graph.upstreams.get(id) ?? []) {
      ids.add(upstreamId);
    }
  }
  return ids;
});

/**
 * What needs attention comes first, by tier. Within a tier, dashboards and the tables
 * and jobs that they read come first. Of what needs no attention, dashboards come first,
 * and there the verdict counts before the tier.
 */
function problemsFirst(view: BoardView, visible: Scope): Order {
  const tierOf = tiersIn(view, visible);
  const reaching = reachingDashboards(view, visible);
  const leads = ({ type, needsAttention, dashboard }: Assessed): boolean =>
    type === 'dashboard' || (needsAttention && reaching.has(dashboard.id));
  const readersOf = ({ dashboard }: Assessed): number =>
    view.graph.dependants.has(dashboard.id)
      ? readerCountsIn(view, visible)(dashboard.id)
      : 0;
  return (a, b) =>
    Number(b.needsAttention) - Number(a.needsAttention) ||
    (a.needsAttention ? tierOf(a) - tierOf(b) : 0) ||
    Number(leads(b)) - Number(leads(a)) ||
    (a.verdict === b.verdict ? 0 : urgency(a) - urgency(b)) ||
    (a.needsAttention ? 0 : tierOf(a) - tierOf(b)) ||
    b.failures - a.failures ||
    (a.lastSuccessAt ?? 0) - (b.lastSuccessAt ?? 0) ||
    (a.needsAttention ? readersOf(b) - readersOf(a) : 0);
}

// Ties stay in the board's order, by name.
const ORDERS: Record<
  DashboardSort,
  (view: BoardView, visible: Scope) => Order
> = {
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
  /** What the caller may see. Nothing else bears on the order. */
  visible: Scope,
): Assessed[] {
  const order = ORDERS[sort](view, visible);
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
