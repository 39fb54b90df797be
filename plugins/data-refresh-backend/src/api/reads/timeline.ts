import {
  nextSlot,
  type Lane,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { groupBy, map, sortBy, union } from 'lodash';
import { MINUTE, toIso } from '../../platform/time';
import { findBars } from '../../refresh/runs/findRuns';
import { isLapsed, isRetrying } from '../../verdict/status/deadlines';
import type { Status } from '../../verdict/status/Status';
import { cyclesOf, type DependencyGraph } from '../../verdict/upstream/graph';

/** A screen cannot tell apart runs that are closer than this. */
const GRAIN = 10 * MINUTE;

interface Span {
  from: number;
  now: number;
  to: number;
}

/** Puts each dashboard's upstreams just above it, and otherwise keeps their order. */
export function upstreamFirst(ids: number[], graph: DependencyGraph): number[] {
  const nodes = union(
    ids,
    [...graph.dependants.keys()],
    [...graph.upstreams.keys()],
  );
  const edges = new Map(
    nodes.map(id => [id, map(graph.upstreams.get(id), 'upstreamId')]),
  );
  // The search for cycles numbers a node only after all that it leads to.
  const order = cyclesOf(edges);
  return sortBy(ids, id => order.get(id));
}

export async function loadBars(
  db: Knex,
  ids: number[],
  { from, now }: Span,
): Promise<(id: number) => Lane['bars']> {
  const bars = await findBars(db, ids, { from, now, grain: GRAIN });
  const byDashboard = groupBy(bars, 'dashboardId');
  return id =>
    (byDashboard[id] ?? []).map(({ status, first, last, runs }) => ({
      status,
      from: toIso(Math.max(from, first)),
      to: toIso(last),
      runs,
    }));
}

/** A dashboard that the portal retries has only its retry: the slots wait. */
export function comingSlots(status: Status, { now, to }: Span): string[] {
  const slots: string[] = [];
  let slot = status.nextRunAt ?? Infinity;
  while (slot <= to && !isLapsed(status, Math.max(slot, now))) {
    slots.push(toIso(Math.max(slot, now)));
    slot = isRetrying(status)
      ? Infinity
      : nextSlot(status.schedule, Math.max(slot, now) + GRAIN - 1, slot);
  }
  return slots;
}
