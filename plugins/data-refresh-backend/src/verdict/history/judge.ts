import type {
  TimeKind,
  Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import { isGone } from '../dashboards/absence';
import { isDriven, isInMaintenance } from '../status/deadlines';
import type { Status } from '../status/Status';
import {
  isHalted,
  troubleOf,
  verdictOf,
  type UpstreamState,
} from '../status/verdict';
import type { DependencyGraph } from '../upstream/graph';
import { traceReads, type Reads } from '../upstream/traceReads';
import { isCause, reachedBy, traceTrouble } from '../upstream/traceTrouble';

/** What the history says of a dashboard at one moment. */
export interface Entry {
  /** Null before the history begins, and while the dashboard is not in the catalog. */
  verdict: Verdict | null;
  countsAs: TimeKind;
  /** The upstream to blame for the trouble. Null if that is the dashboard itself. */
  causeId: number | null;
  /** Whether it has trouble of each kind that began in counted time. Such trouble counts until it ends. */
  ownTrouble: boolean;
  upstreamTrouble: boolean;
}

export const NOT_KNOWN: Entry = {
  verdict: null,
  countsAs: 'unknown',
  causeId: null,
  ownTrouble: false,
  upstreamTrouble: false,
};

/** What the upstreams of a dashboard say of it. */
export interface Surroundings {
  upstream: UpstreamState;
  reads?: Reads;
  /** The upstream whose own trouble best explains the dashboard's. */
  causeId?: number;
}

/** Follows trouble down a graph. `statuses` holds everything in it. */
export function traceSurroundings(
  graph: DependencyGraph,
  statuses: Map<number, Status>,
  now: number,
): (id: number) => Surroundings {
  const causes = [...graph.dependants.keys()]
    .map(id => statuses.get(id)!)
    .filter(status => isCause(status, false, now));
  const stateOf = traceTrouble(graph, causes, now);
  const reads = traceReads(
    graph,
    [...statuses.values()].filter(status => status.deadline === 'upstream'),
    id => statuses.get(id)!,
  );

  // What is stale below a failure is most often stale because of it.
  const byTrouble = Map.groupBy(causes, status => {
    const trouble = troubleOf(status, now);
    if (trouble === 'stale' || (!trouble && !isGone(status, now))) {
      return trouble;
    }
    return 'broken';
  });
  const [broken, stale] = (['broken', 'stale'] as const).map(kind =>
    reachedBy(byTrouble.get(kind) ?? [], graph, now),
  );
  return id => ({
    upstream: stateOf(id),
    reads: reads.get(id),
    causeId: (broken.get(id) ?? stale.get(id))?.[0].dashboardId,
  });
}

/** Why a dashboard's time is not counted, apart from its having no schedule. */
function excuseOf(status: Status, now: number): TimeKind | undefined {
  if (status.removedAt !== null) {
    return 'unknown';
  }
  if (isHalted(status, now)) {
    return status.state === 'archived' ? 'archived' : 'paused';
  }
  return isInMaintenance(status, now) ? 'maintenance' : undefined;
}

const KINDS: Partial<Record<Verdict, TimeKind>> = {
  up_to_date: 'upToDate',
  not_scheduled: 'unscheduled',
};

/** The entry that follows `previous` at `now`. */
export function judge(
  status: Status,
  { upstream, reads, causeId }: Surroundings,
  previous: Entry,
  now: number,
): Entry {
  const verdict = verdictOf(status, upstream, now, reads);
  const trouble = troubleOf(status, now);
  const excuse = excuseOf(status, now);
  const ownTrouble = trouble !== null && (!excuse || previous.ownTrouble);
  const upstreamTrouble =
    (upstream !== 'healthy' || status.readWhileBroken) &&
    (!excuse || previous.upstreamTrouble);

  const beganBefore =
    (excuse === 'paused' || excuse === 'maintenance') &&
    (ownTrouble || upstreamTrouble);
  // A tool does not build what lies below a failure, so that goes stale.
  const isHeldUp = trouble === 'stale' && !isDriven(status);
  return {
    verdict: status.removedAt === null ? verdict : null,
    countsAs: beganBefore ? 'trouble' : (excuse ?? KINDS[verdict] ?? 'trouble'),
    // Data that was read during trouble stays bad after its cause has recovered.
    causeId:
      upstreamTrouble && (!ownTrouble || isHeldUp)
        ? (causeId ?? previous.causeId)
        : null,
    ownTrouble,
    upstreamTrouble,
  };
}
