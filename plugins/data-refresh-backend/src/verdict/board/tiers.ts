import {
  DEFAULT_TIER,
  TIERS,
  type Tier,
} from 'backstage-plugin-data-refresh-common/internal';
import type { DashboardRecord } from '../dashboards/DashboardRecord';
import type { Assessed, BoardView, Scope } from './BoardView';

export function ownTierOf({ tier }: Pick<DashboardRecord, 'tier'>): Tier {
  return tier ?? DEFAULT_TIER;
}

/**
 * Keeps what `compute` gives for each view and scope. It may rest on declarations,
 * states and dependencies alone, since a change of those replaces the view.
 */
export function perScope<T>(
  compute: (view: BoardView, scope: Scope) => T,
): (view: BoardView, scope: Scope) => T {
  const views = new WeakMap<BoardView, WeakMap<object, T>>();
  return (view, scope) => {
    const kept = views.get(view) ?? new WeakMap<object, T>();
    const key = scope === 'all' ? view : scope;
    const value = kept.get(key) ?? compute(view, scope);
    views.set(view, kept.set(key, value));
    return value;
  };
}

/**
 * Gives each thing's tier: its own, or that of anything more important downstream.
 * Only what is in `visible` passes its tier on, so that a tier gives away nothing
 * hidden. What is archived passes none on.
 */
export const tiersIn = perScope(
  (view, visible): ((of: Pick<Assessed, 'dashboard'>) => Tier) => {
    const passed = new Map<number, Tier>();
    const readers = view
      .in(visible)
      .filter(({ state }) => state !== 'archived');
    for (const tier of TIERS.slice(0, -1)) {
      const front = readers
        .filter(({ dashboard }) => ownTierOf(dashboard) === tier)
        .map(({ dashboard }) => dashboard.id);
      for (const id of front) {
        for (const { upstreamId } of view.graph.upstreams.get(id) ?? []) {
          if (!passed.has(upstreamId)) {
            passed.set(upstreamId, tier);
            front.push(upstreamId);
          }
        }
      }
    }
    return ({ dashboard }) => {
      const own = ownTierOf(dashboard);
      const tier = passed.get(dashboard.id) ?? own;
      return tier < own ? tier : own;
    };
  },
);
