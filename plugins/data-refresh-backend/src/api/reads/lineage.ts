import type {
  Lineage,
  LineageNode,
} from 'backstage-plugin-data-refresh-common';
import { uniqBy } from 'lodash';
import { toIso } from '../../platform/time';
import type { Assessed, BoardView } from '../../verdict/board/BoardView';
import { isGone } from '../../verdict/dashboards/absence';
import {
  troubleOf,
  withoutExplainedFailure,
} from '../../verdict/status/verdict';
import { canSee, type Caller } from '../access/Caller';
import { missingKnownTo } from './catalogWarnings';

type Description = Omit<LineageNode, 'id' | 'side' | 'depth' | 'cause'>;

const HIDDEN: Description = {
  visibility: 'hidden',
  entityRef: null,
  title: null,
  type: null,
  verdict: null,
  lastSuccessAt: null,
  unknownTables: [],
  untold: [],
};

function describe({
  dashboard,
  status,
  verdict,
  lastSuccessAt,
}: Assessed): Description {
  const { entityRef, title, type } = dashboard;
  return {
    visibility: 'shown',
    entityRef,
    title,
    type,
    verdict,
    lastSuccessAt: toIso(lastSuccessAt),
    unknownTables: status.unknownReads?.tables ?? [],
    untold: status.unknownReads?.untold ?? [],
  };
}

/** Whether trouble begins here. Being late follows from trouble upstream, and bad data stays after that has ended. */
function isOrigin({ status, upstream }: Assessed, view: BoardView): boolean {
  const { now, graph } = view;
  const trouble = troubleOf(withoutExplainedFailure(status), now);
  const isHeldUp = (): boolean =>
    !!graph.upstreams
      .get(status.dashboardId)
      ?.some(({ upstreamId, cyclic, runs }) => {
        const above = view.getEvenIfMissing(upstreamId)!;
        return (
          !cyclic &&
          (above.upstream !== 'healthy' ||
            (runs ? above.reachesModels : above.trouble !== null))
        );
      });
  return (
    isGone(status, now) ||
    (status.readWhileBroken && upstream === 'healthy') ||
    (trouble !== null && !(trouble === 'stale' && isHeldUp()))
  );
}

/** Everything above and below a dashboard. What the caller may not see keeps only its place. */
export function lineageOf(
  view: BoardView,
  caller: Caller,
  dashboardId: number,
): Lineage {
  const { graph } = view;
  const named = missingKnownTo(caller, view.require(dashboardId).dashboard);
  const places = uniqBy(
    [
      { id: dashboardId, depth: 0, side: 'self' as const },
      ...graph
        .above(dashboardId)
        .map(each => ({ ...each, side: 'upstream' as const })),
      ...graph
        .below(dashboardId)
        .map(each => ({ ...each, side: 'downstream' as const })),
    ],
    'id',
  );
  // Numbered afresh, so that two replies do not tell which hidden nodes are the same.
  const ids = new Map(places.map(({ id }, index) => [id, String(index)]));

  const nodes = places.map(({ id, side, depth }): LineageNode => {
    const assessed = view.getEvenIfMissing(id)!;
    const { entityRef, setAside } = assessed.dashboard;
    const isListed = assessed.status.removedAt === null;
    const isKnown =
      !setAside && (canSee(caller, entityRef) || named.includes(entityRef));
    let description = HIDDEN;
    if (isKnown) {
      description = isListed
        ? describe(assessed)
        : { ...HIDDEN, visibility: 'gone', entityRef, title: entityRef };
    }
    // Hidden trouble is shown only where it decides the caller's own verdict.
    const cause = (isKnown || side === 'upstream') && isOrigin(assessed, view);
    return { id: ids.get(id)!, side, depth, cause, ...description };
  });
  const edges = places.flatMap(({ id }) =>
    (graph.upstreams.get(id) ?? [])
      .filter(({ upstreamId }) => ids.has(upstreamId))
      .map(({ upstreamId }) => ({
        from: ids.get(upstreamId)!,
        to: ids.get(id)!,
      })),
  );
  return { nodes, edges };
}
