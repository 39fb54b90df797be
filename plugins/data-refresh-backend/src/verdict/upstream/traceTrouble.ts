import type { Knex } from 'knex';
import { max } from 'lodash';
import { hasCome } from '../../platform/time';
import { isGone } from '../dashboards/absence';
import { getStatuses } from '../status/findStatuses';
import { CLOCK_TOLERANCE } from '../status/futureTimes';
import type { Status } from '../status/Status';
import {
  isHalted,
  raisesAlarm,
  troubleOf,
  withoutExplainedFailure,
  type UpstreamState,
} from '../status/verdict';
import { loadGraph } from './dependencies';
import type { Dependency, DependencyGraph, Relative } from './graph';
import { traceReads, type Reads } from './traceReads';

/**
 * Whether an upstream makes a dependant's data suspect. An upstream whose data
 * was read during trouble does so until it has run again, or its dependants
 * would refresh from bad data and turn green. That does not apply within a
 * cycle, where each dashboard would wait for the others. An upstream that has
 * left the catalog keeps its trouble, and is suspect anyway once it is gone.
 */
export function isCause(
  upstream: Status,
  cyclic: boolean,
  now: number,
): boolean {
  const asIfListed =
    upstream.removedAt === null ? upstream : { ...upstream, removedAt: null };
  return (
    troubleOf(asIfListed, now) !== null ||
    (upstream.readWhileBroken && !cyclic) ||
    isGone(upstream, now)
  );
}

/** If a job failed only because some of its models did, its trouble does not pass to the models that it built well. */
export function isCauseThrough(
  upstream: Status,
  { cyclic, runs }: Pick<Dependency, 'cyclic' | 'runs'>,
  now: number,
): boolean {
  return isCause(
    runs ? withoutExplainedFailure(upstream) : upstream,
    cyclic,
    now,
  );
}

/** The direct links along which the trouble of a dashboard may pass. */
function linksFrom(
  cause: Status,
  graph: DependencyGraph,
  now: number,
): Dependency[] {
  return (graph.dependants.get(cause.dashboardId) ?? []).filter(
    ({ runs }) => !runs || isCauseThrough(cause, { cyclic: false, runs }, now),
  );
}

/** The dependants that a dashboard's trouble reaches, nearest first. */
export function affectedBy(
  cause: Status,
  graph: DependencyGraph,
  now: number,
): Relative[] {
  return graph.below(cause.dashboardId, linksFrom(cause, graph, now));
}

/** The state that an upstream gives the dependants that it reaches. */
export function stateGivenBy(upstream: Status, now: number): UpstreamState {
  if (!isCause(upstream, false, now)) {
    return 'healthy';
  }
  return isGone(upstream, now) ||
    (isHalted(upstream, now) && !raisesAlarm(upstream, now))
    ? 'unflagged'
    : 'flagged';
}

/** What the trouble of some causes reaches, each with the nearest of them first. */
export function reachedBy(
  causes: Status[],
  graph: DependencyGraph,
  now: number,
): Map<number, Status[]> {
  const reached = new Map<number, Status[]>();
  const passedThrough = new Map<number, Status[]>();
  const front = causes.map(cause => ({
    cause,
    id: cause.dashboardId,
    cyclic: true,
  }));
  for (const { cause, ...from } of front) {
    const steps =
      from.id === cause.dashboardId
        ? linksFrom(cause, graph, now)
        : graph.dependants.get(from.id);
    for (const step of steps ?? []) {
      const id = step.dashboardId;
      const cyclic = from.cyclic && step.cyclic;
      const seen = isCause(cause, cyclic, now) ? reached : passedThrough;
      const known = seen.get(id) ?? [];
      // No dashboard is its own cause. Passing on two causes is therefore enough, and keeps this linear.
      if (id !== cause.dashboardId && known.length < 2 && known[0] !== cause) {
        seen.set(id, [...known, cause]);
        front.push({ cause, id, cyclic });
      }
    }
  }
  return reached;
}

/** Follows the trouble of `upstreams` down a graph, and gives each dashboard's state. */
export function traceTrouble(
  graph: DependencyGraph,
  upstreams: Status[],
  now: number,
): (id: number) => UpstreamState {
  const causes = Map.groupBy(upstreams, status => stateGivenBy(status, now));
  const states = new Map<number, UpstreamState>();
  for (const state of ['flagged', 'unflagged'] as const) {
    for (const id of reachedBy(causes.get(state) ?? [], graph, now).keys()) {
      states.set(id, state);
    }
  }
  return id => states.get(id) ?? 'healthy';
}

/** Traces trouble in the database, for a transaction or a gateway, which have no board. */
export async function traceStoredTrouble(
  db: Knex,
  ids: number[],
  now: number,
): Promise<(id: number) => UpstreamState> {
  const graph = await loadGraph(db, ids, 'above');
  const upstreams = await getStatuses(db, [...graph.dependants.keys()]);
  return traceTrouble(graph, [...upstreams.values()], now);
}

/** The same for what the things with `deadline: upstream` among some dashboards read. */
export async function traceStoredReads(
  db: Knex,
  statuses: Status[],
): Promise<Map<number, Reads>> {
  const isReader = (status: Status): boolean => status.deadline === 'upstream';
  const ids = statuses.filter(isReader).map(status => status.dashboardId);
  const graph = await loadGraph(db, ids, 'above');
  const all = await getStatuses(db, [...ids, ...graph.dependants.keys()]);
  return traceReads(graph, [...all.values()].filter(isReader), id =>
    all.get(id)!,
  );
}

/**
 * The last time at which an upstream of a dashboard was in trouble, which is
 * Infinity while one is. Past trouble on a cycle is left out, since runs that
 * overlap would pass it round for ever.
 */
export function lastUpstreamTrouble(
  graph: DependencyGraph,
  statusOf: (id: number) => Status,
  { dashboardId, unlinkedTroubleAt }: Status,
  now: number,
): number {
  const times = [unlinkedTroubleAt];
  for (const { id, cyclic } of graph.above(dashboardId)) {
    const upstream = statusOf(id);
    if (isCause(upstream, cyclic, now)) {
      return Infinity;
    }
    if (!cyclic) {
      times.push(upstream.recoveredAt, upstream.unlinkedTroubleAt);
    }
  }
  return max(times.filter(time => hasCome(time, now + CLOCK_TOLERANCE))) ?? 0;
}

/** The same, from the database. */
export async function findLastUpstreamTrouble(
  db: Knex,
  status: Status,
  now: number,
): Promise<number> {
  const graph = (
    await loadGraph(db, [status.dashboardId], 'above')
  ).withoutJobs();
  const upstreams = await getStatuses(db, [...graph.dependants.keys()]);
  return lastUpstreamTrouble(graph, id => upstreams.get(id)!, status, now);
}
