import {
  nextSlot,
  type Lane,
  type RunStatus,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { groupBy, sortBy } from 'lodash';
import { anyOf } from '../../platform/database/dialect';
import { isLapsed } from '../../verdict/status/deadlines';
import type { Status } from '../../verdict/status/Status';
import { MINUTE, toIso } from '../../platform/time';
import { cyclesOf, type Dependency } from '../../verdict/upstream/graph';

/** A day is about 150 of these wide, which is all that a screen can tell apart. */
const GRAIN = 10 * MINUTE;

export interface Span {
  from: number;
  now: number;
  to: number;
}

/** Puts each dashboard's upstreams just above it, and otherwise keeps their order. */
export function upstreamFirst(
  ids: number[],
  dependencies: Dependency[],
): number[] {
  const edges = new Map<number, number[]>(ids.map(id => [id, []]));
  for (const { dashboardId, upstreamId } of dependencies) {
    edges.set(upstreamId, edges.get(upstreamId) ?? []);
    edges.set(dashboardId, [...(edges.get(dashboardId) ?? []), upstreamId]);
  }
  // The search for cycles finishes with a node only after all that it leads to.
  const order = cyclesOf(edges);
  return sortBy(ids, id => order.get(id));
}

export async function findBars(
  db: Knex,
  ids: number[],
  { from, now }: Span,
): Promise<(id: number) => Lane['bars']> {
  const start = 'coalesce(started_at, queued_at)';
  const rows: {
    dashboard_id: number;
    status: RunStatus;
    first: string;
    last: string;
    runs: string;
  }[] = await db('runs')
    .where({ purpose: 'refresh' })
    .where(anyOf(db, 'dashboard_id', ids))
    .where(query =>
      query.where('finished_at', '>=', from).orWhereNull('finished_at'),
    )
    .groupByRaw(`dashboard_id, status, ${start} / ${GRAIN}`)
    .select(
      'dashboard_id',
      'status',
      db.raw(
        `min(${start}) as first, max(coalesce(finished_at, ${now})) as last, count(*) as runs`,
      ),
    )
    .orderBy('first');
  const byDashboard = groupBy(rows, 'dashboard_id');
  return id =>
    (byDashboard[id] ?? []).map(({ status, first, last, runs }) => ({
      status,
      from: toIso(Math.max(from, Number(first))),
      to: toIso(Number(last)),
      runs: Number(runs),
    }));
}

/** A failing dashboard has only its retry: the slots wait. */
export function comingSlots(status: Status, { now, to }: Span): string[] {
  const slots: string[] = [];
  let slot = status.nextRunAt ?? Infinity;
  while (slot <= to && !isLapsed(status, Math.max(slot, now))) {
    slots.push(toIso(Math.max(slot, now)));
    slot =
      status.failures > 0
        ? Infinity
        : nextSlot(status.schedule, Math.max(slot, now) + GRAIN - 1, slot);
  }
  return slots;
}
