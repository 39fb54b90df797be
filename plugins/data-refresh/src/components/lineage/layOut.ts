import dagre from '@dagrejs/dagre';
import type { Excerpt } from './excerptOf';

export const NODE_SIZE = { width: 236, height: 76 };

export interface Point {
  x: number;
  y: number;
}

/** The centre of each node, with data flowing from left to right. */
export function layOut({ nodes, edges }: Excerpt): Map<string, Point> {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 14, ranksep: 44, edgesep: 4 });
  nodes.forEach(({ id }) => graph.setNode(id, { ...NODE_SIZE }));
  edges.forEach(({ from, to }) => graph.setEdge(from, to, {}));
  dagre.layout(graph);
  return new Map(nodes.map(({ id }) => [id, graph.node(id)]));
}

const ARROWS: Record<string, [axis: keyof Point, sign: number]> = {
  ArrowLeft: ['x', -1],
  ArrowRight: ['x', 1],
  ArrowUp: ['y', -1],
  ArrowDown: ['y', 1],
};

/** The node to which an arrow key leads: the nearest in the next column, or the next in this one. */
export function neighbourOf(
  from: Point,
  key: string,
  places: [string, Point][],
): string | undefined {
  if (!(key in ARROWS)) {
    return undefined;
  }
  const [axis, sign] = ARROWS[key];
  const distance = (to: Point, along: keyof Point): number =>
    Math.abs(to[along] - from[along]);
  return places
    .filter(
      ([, to]) =>
        (to[axis] - from[axis]) * sign > 0 && (axis === 'x' || to.x === from.x),
    )
    .sort(
      ([, a], [, b]) =>
        distance(a, 'x') - distance(b, 'x') ||
        distance(a, 'y') - distance(b, 'y'),
    )[0]?.[0];
}
