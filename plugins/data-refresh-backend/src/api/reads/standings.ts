import type {
  Dashboard,
  Upstream,
  Verdict,
} from 'backstage-plugin-data-refresh-common';
import { keyBy, sortBy } from 'lodash';
import { canSee, type Caller } from '../access/Caller';
import { causesOf } from '../../verdict/board/causesOf';
import type { Listed, BoardView } from '../../verdict/board/BoardView';
import type { Status } from '../../verdict/status/Status';
import {
  needsAttention,
  troubleOf,
  verdictOf,
} from '../../verdict/status/verdict';
import { toIso } from '../../platform/time';
import type { Relative } from '../../verdict/upstream/graph';

const CAUSES_SHOWN = 5;

/** A dashboard's verdict, and as much of its place in the graph as the caller may know. */
export type Standing = Pick<
  Dashboard,
  'verdict' | 'needsAttention' | 'upstream' | 'affects'
>;

/** An upstream at some depth. */
export interface Link extends Listed {
  upstream: Upstream;
  depth: number;
}

function toUpstream(
  { dashboard, status }: Listed,
  verdict: Verdict,
  now: number,
): Upstream {
  return {
    entityRef: dashboard.entityRef,
    title: dashboard.title,
    verdict,
    state: status.state,
    trouble:
      troubleOf(status, now) ??
      (status.readWhileBroken ? 'upstream_problem' : null),
    lastSuccessAt: toIso(status.lastSuccessAt),
  };
}

function seenBy(
  view: BoardView,
  caller: Caller,
  relatives: Relative[],
): Relative[] {
  return relatives.filter(({ id }) =>
    canSee(caller, view.get(id)!.dashboard.entityRef),
  );
}

const statusesOf = (listed: Listed[]): Status[] =>
  listed.map(each => each.status);

export function standingOf(
  view: BoardView,
  caller: Caller,
  status: Status,
  now: number,
): Standing {
  const { dashboardId, readWhileBroken } = status;
  const causes = causesOf(view, dashboardId, now);
  // Trouble at first hand says more than having read from it.
  const known = sortBy(
    causes.filter(({ dashboard }) => canSee(caller, dashboard.entityRef)),
    cause => !troubleOf(cause.status, now),
  );
  const shown = known.slice(0, CAUSES_SHOWN).map(cause => {
    const own = statusesOf(causesOf(view, cause.dashboard.id, now));
    return toUpstream(cause, verdictOf(cause.status, own, now), now);
  });

  return {
    verdict: verdictOf(status, statusesOf(causes), now),
    needsAttention: needsAttention(status, statusesOf(causes), now),
    affects: troubleOf(status, now)
      ? seenBy(view, caller, view.below(dashboardId)).length
      : 0,
    upstream:
      causes.length > 0 || readWhileBroken
        ? {
            causes: shown,
            otherCauses: known.length - shown.length,
            readWhileBroken,
          }
        : null,
  };
}

/** Every upstream that the caller can see, nearest first. */
export function chainOf(
  view: BoardView,
  caller: Caller,
  { dashboard }: Listed,
  now: number,
): Link[] {
  const ancestors = seenBy(view, caller, view.above(dashboard.id));
  const assessed = keyBy(view.assess('all', now), each => each.dashboard.id);
  return ancestors.map(({ id, depth }) => ({
    ...view.get(id)!,
    upstream: toUpstream(assessed[id], assessed[id].verdict, now),
    depth,
  }));
}
