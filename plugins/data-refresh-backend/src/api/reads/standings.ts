import type { Dashboard, Upstream } from 'backstage-plugin-data-refresh-common';
import { sortBy } from 'lodash';
import { toIso } from '../../platform/time';
import type { Assessed, BoardView } from '../../verdict/board/BoardView';
import type { Status } from '../../verdict/status/Status';
import type { Relative } from '../../verdict/upstream/graph';
import { isCause } from '../../verdict/upstream/traceTrouble';
import { canSee, type Caller } from '../access/Caller';

const CAUSES_SHOWN = 5;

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
}: Assessed): Upstream {
  return {
    entityRef: dashboard.entityRef,
    title: dashboard.title,
    verdict,
    state: status.state,
    trouble: trouble ?? (status.readWhileBroken ? 'upstream_problem' : null),
    lastSuccessAt: toIso(status.lastSuccessAt),
  };
}

function seenBy(
  view: BoardView,
  caller: Caller,
  relatives: Relative[],
): Relative[] {
  return relatives.filter(({ id }) =>
    canSee(caller, view.require(id).dashboard.entityRef),
  );
}

/** As much of a dashboard's place in the graph as the caller may know. */
export function standingOf(
  view: BoardView,
  caller: Caller,
  { status, trouble, upstream }: Assessed,
): Pick<Dashboard, 'upstream' | 'affects'> {
  const { dashboardId, readWhileBroken } = status;
  const reached = upstream !== 'healthy';
  const causes = seenBy(
    view,
    caller,
    reached ? view.graph.above(dashboardId) : [],
  )
    .filter(({ id, cyclic }) =>
      isCause(view.require(id).status, cyclic, view.now),
    )
    .map(({ id }) => view.require(id));
  // An upstream's own trouble says more than its having read from another.
  const shown = sortBy(causes, cause => !cause.trouble).slice(0, CAUSES_SHOWN);
  return {
    affects: trouble
      ? seenBy(view, caller, view.graph.below(dashboardId)).length
      : 0,
    upstream:
      reached || readWhileBroken
        ? {
            causes: shown.map(toUpstream),
            otherCauses: causes.length - shown.length,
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
