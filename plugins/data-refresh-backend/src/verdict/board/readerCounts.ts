import { memoize } from 'lodash';
import { cyclesOf } from '../upstream/graph';
import type { BoardView, Scope } from './BoardView';
import { perScope } from './tiers';

/** A set of dashboards, with one bit for each. */
type Bits = Int32Array;

interface Readers {
  setOf(ids: number[]): Bits;
  /** The dashboards downstream of each thing, at any depth. */
  below: Map<number, Bits>;
}

function countOnes(word: number): number {
  let count = 0;
  for (let rest = word; rest !== 0; rest &= rest - 1) {
    count++;
  }
  return count;
}

/** One pass for all, since a walk from each of thousands of tables would take seconds. */
const readersIn = perScope((view): Readers => {
  const { upstreams, dependants } = view.graph;
  const places = new Map(
    [...upstreams.keys()]
      .filter(id => view.get(id)?.type === 'dashboard')
      .map((id, place) => [id, place]),
  );
  const setOf = (ids: number[]): Bits => {
    const bits = new Int32Array(Math.ceil(places.size / 32));
    for (const place of ids.flatMap(id => places.get(id) ?? [])) {
      bits[place >> 5] |= 1 << (place % 32);
    }
    return bits;
  };

  const edges = new Map(
    [...dependants].map(([id, links]) => [
      id,
      links.map(link => link.dashboardId),
    ]),
  );
  const cycles = cyclesOf(edges);
  const below = new Map<number, Bits>();
  for (const ids of Map.groupBy(cycles.keys(), id => cycles.get(id)).values()) {
    const direct = ids.flatMap(id => edges.get(id)!);
    const bits = setOf(direct);
    for (const further of direct.flatMap(id => below.get(id) ?? [])) {
      for (let at = 0; at < bits.length; at++) {
        bits[at] |= further[at];
      }
    }
    ids.forEach(id => below.set(id, bits));
  }
  return { setOf, below };
});

/** Counts the dashboards in `visible` that lie downstream of a thing. */
export const readerCountsIn = perScope(
  (view: BoardView, visible: Scope): ((id: number) => number) => {
    const { setOf, below } = readersIn(view, 'all');
    const seen = setOf(view.in(visible).map(({ dashboard }) => dashboard.id));
    return memoize(
      (id: number) =>
        below
          .get(id)
          ?.reduce((sum, word, at) => sum + countOnes(word & seen[at]), 0) ?? 0,
    );
  },
);
