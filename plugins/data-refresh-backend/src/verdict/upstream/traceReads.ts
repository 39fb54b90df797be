import { sortBy } from 'lodash';
import type { Status } from '../status/Status';
import type { Dependency, DependencyGraph } from './graph';

/** Why there is no evidence for some of what a thing reads. The first says the most. */
const DOUBTS = [
  'unknown_reads',
  'reads_nothing',
  'no_deadline',
  'never_ran',
] as const;

/** What the tables below a thing with `deadline: upstream` say of it, trouble aside. */
export interface Reads {
  /** When the oldest of them was refreshed. */
  oldest: number | null;
  /** `id` is the thing itself, or the upstream that lacks evidence. */
  doubt?: { id: number; why: (typeof DOUBTS)[number] };
}

/** Whether two statuses of one dashboard mean the same to `traceReads`. */
export function isSameToRead(a: Status, b: Status): boolean {
  return a.lastSuccessAt === b.lastSuccessAt && doubtOf(a) === doubtOf(b);
}

export function doubtOf(table: Status): (typeof DOUBTS)[number] | undefined {
  if (table.lastSuccessAt === null) {
    return 'never_ran';
  }
  return table.schedule === 'manual' && table.maxAge === null
    ? 'no_deadline'
    : undefined;
}

/**
 * Judges things with `deadline: upstream` by what they read, also through each
 * other. `readers` must hold every such thing that lies above one of them.
 */
export function traceReads(
  graph: DependencyGraph,
  readers: Status[],
  statusOf: (id: number) => Status,
): Map<number, Reads> {
  const ids = new Set(readers.map(status => status.dashboardId));
  const isReader = (id: number): boolean => ids.has(id);
  const ages: [number, number][] = [];
  const doubts: [number, NonNullable<Reads['doubt']>][] = [];

  for (const { dashboardId: id, unknownReads } of readers) {
    const links = (graph.upstreams.get(id) ?? []).filter(link => !link.runs);
    const isCircular = (link: Dependency): boolean =>
      link.cyclic && isReader(link.upstreamId);
    if (unknownReads) {
      doubts.push([id, { id, why: 'unknown_reads' }]);
    } else if (links.every(isCircular)) {
      doubts.push([id, { id, why: 'reads_nothing' }]);
    }
    for (const { upstreamId } of links) {
      const table = statusOf(upstreamId);
      if (table.deadline === 'schedule') {
        const why = doubtOf(table);
        if (why) {
          doubts.push([id, { id: upstreamId, why }]);
        }
        if (table.lastSuccessAt !== null) {
          ages.push([id, table.lastSuccessAt]);
        }
      }
    }
  }

  /** Gives each reader the first value that reaches it, so that no link is followed twice. */
  function spread<T>(values: [number, T][]): Map<number, T> {
    const reached = new Map<number, T>();
    for (const [start, value] of values) {
      const front = [start];
      for (const id of front) {
        if (!reached.has(id) && isReader(id)) {
          reached.set(id, value);
          for (const link of graph.dependants.get(id) ?? []) {
            front.push(link.dashboardId);
          }
        }
      }
    }
    return reached;
  }
  const oldest = spread(sortBy(ages, ([, time]) => time));
  const doubt = spread(sortBy(doubts, ([, { why }]) => DOUBTS.indexOf(why)));
  return new Map(
    readers.map(({ dashboardId: id }) => [
      id,
      { oldest: oldest.get(id) ?? null, doubt: doubt.get(id) },
    ]),
  );
}

/** When the data that a dashboard shows was refreshed. */
export function refreshedAt(status: Status, reads?: Reads): number | null {
  return reads ? reads.oldest : status.lastSuccessAt;
}
