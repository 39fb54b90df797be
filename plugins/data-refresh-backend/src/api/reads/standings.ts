import type { Dashboard, Upstream } from 'backstage-plugin-data-refresh-common';
import { sortBy } from 'lodash';
import { toIso } from '../../platform/time';
import type { Assessed, BoardView } from '../../verdict/board/BoardView';
import { ownTierOf, tiersIn } from '../../verdict/board/tiers';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import { isInMaintenance } from '../../verdict/status/deadlines';
import type { Status } from '../../verdict/status/Status';
import type { Relative } from '../../verdict/upstream/graph';
import {
  affectedBy,
  isCauseThrough,
} from '../../verdict/upstream/traceTrouble';
import { canSee, type Caller } from '../access/Caller';
import { describeDoubt } from './describeDoubt';
import { catalogWarningsOf, missingKnownTo } from './catalogWarnings';

const CAUSES_SHOWN = 5;
const AFFECTED_SHOWN = 5;

/** As much of a dashboard's place in the graph as a caller may know. */
export interface Standing extends Pick<
  Dashboard,
  'tier' | 'upstream' | 'affects' | 'affected' | 'catalogWarnings'
> {
  /** For a thing with no runs: why its upstreams do not show that it is up to date. */
  doubt?: string;
  /** The nearest cause upstream that is under maintenance. */
  causeInMaintenance?: Assessed;
}

/** An upstream at some depth. */
export interface Link {
  status: Status;
  upstream: Upstream;
  depth: number;
}

function toUpstream({
  dashboard,
  status,
  verdict,
  trouble,
  lastSuccessAt,
}: Assessed): Upstream {
  return {
    entityRef: dashboard.entityRef,
    title: dashboard.title,
    verdict,
    state: status.state,
    trouble: trouble ?? (status.readWhileBroken ? 'upstream_problem' : null),
    lastSuccessAt: toIso(lastSuccessAt),
  };
}

/** Whether a dashboard is in the catalog, and the caller may see it. */
export function isSeenBy(view: BoardView, caller: Caller, id: number): boolean {
  const listed = view.get(id);
  return !!listed && canSee(caller, listed.dashboard.entityRef);
}

function seenBy(
  view: BoardView,
  caller: Caller,
  relatives: Relative[],
): Relative[] {
  return relatives.filter(({ id }) => isSeenBy(view, caller, id));
}

/** The refs of the causes that have left the catalog, as far as the caller may know them. */
function goneAmong(
  view: BoardView,
  caller: Caller,
  dashboard: DashboardRecord,
  causes: Relative[],
): string[] {
  const named = missingKnownTo(caller, dashboard);
  return causes
    .filter(({ id }) => !view.get(id))
    .map(({ id }) => view.getEvenIfMissing(id)!.dashboard.entityRef)
    .filter(ref => canSee(caller, ref) || named.includes(ref))
    .slice(0, CAUSES_SHOWN);
}

/** The upstreams whose trouble reaches a dashboard, whoever may see them. */
export function causesOf(
  view: BoardView,
  { status, upstream }: Pick<Assessed, 'status' | 'upstream'>,
): Relative[] {
  return (
    upstream === 'healthy' ? [] : view.graph.above(status.dashboardId)
  ).filter(link =>
    isCauseThrough(view.getEvenIfMissing(link.id)!.status, link, view.now),
  );
}

export function standingOf(
  view: BoardView,
  caller: Caller,
  { dashboard, status, trouble, upstream, reads }: Assessed,
): Standing {
  const { dashboardId, readWhileBroken } = status;
  const reached = upstream !== 'healthy';
  const all = causesOf(view, { status, upstream });
  const causes = seenBy(view, caller, all).map(({ id }) => view.require(id));
  // Upstreams with trouble of their own come before those that only inherit it.
  const shown = sortBy(
    causes,
    cause => !cause.trouble,
    cause => cause.trouble === 'stale' && cause.upstream !== 'healthy',
  ).slice(0, CAUSES_SHOWN);
  const affected = seenBy(
    view,
    caller,
    trouble ? affectedBy(status, view.graph, view.now) : [],
  )
    .map(({ id }) => view.require(id).dashboard)
    .filter(({ type }) => type === 'dashboard');
  return {
    tier: tiersIn(view, caller.visible)({ dashboard }),
    doubt:
      reads?.doubt && describeDoubt(view, caller, dashboardId, reads.doubt),
    causeInMaintenance: causes.find(cause =>
      isInMaintenance(cause.status, view.now),
    ),
    catalogWarnings: catalogWarningsOf(caller, dashboard),
    affects: affected.length,
    affected: sortBy(affected, ownTierOf)
      .slice(0, AFFECTED_SHOWN)
      .map(({ entityRef, title }) => ({ entityRef, title })),
    upstream:
      reached || readWhileBroken
        ? {
            causes: shown.map(toUpstream),
            otherCauses: causes.length - shown.length,
            gone: goneAmong(view, caller, dashboard, all),
            readWhileBroken,
          }
        : null,
  };
}

/** Every upstream that the caller can see, nearest first. */
export function chainOf(
  view: BoardView,
  caller: Caller,
  dashboardId: number,
): Link[] {
  return seenBy(view, caller, view.graph.above(dashboardId)).map(
    ({ id, depth }) => ({
      status: view.require(id).status,
      upstream: toUpstream(view.require(id)),
      depth,
    }),
  );
}
