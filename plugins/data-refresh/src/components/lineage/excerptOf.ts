import type {
  Lineage,
  LineageNode,
} from 'backstage-plugin-data-refresh-common';

/** How many nodes a picture holds at scale 1, and how many of them may be of one sort or at one depth. */
const ROOM = 30;
const ROOM_FOR_ONE_SORT = 6;

/** As much of a lineage as one picture can show. */
export interface Excerpt {
  /** `more` counts a node's neighbours that were left out. */
  nodes: (LineageNode & { more: number })[];
  /** An edge that is not `direct` stands for steps that were left out. */
  edges: { from: string; to: string; direct: boolean }[];
  /** The node that the reader is looking for: the first found, the nearest cause, or else the subject. */
  sought: string;
}

type Edge = Lineage['edges'][number];

/** For each node that can be reached from `start`, the one before it on a shortest way. */
function stepsBack(
  start: string,
  edges: Edge[],
  near: keyof Edge,
  far: keyof Edge,
): Map<string, string> {
  const neighbours = new Map<string, string[]>();
  for (const edge of edges) {
    const known = neighbours.get(edge[near]) ?? [];
    known.push(edge[far]);
    neighbours.set(edge[near], known);
  }
  const steps = new Map([[start, start]]);
  for (const id of steps.keys()) {
    for (const next of neighbours.get(id) ?? []) {
      steps.set(next, steps.get(next) ?? id);
    }
  }
  steps.delete(start);
  return steps;
}

/** Gives the ids on a shortest way from a node to the lineage's subject, without the node's own. */
function waysToSubject({
  nodes,
  edges,
}: Lineage): (node: LineageNode) => Generator<string> {
  const up = stepsBack(nodes[0].id, edges, 'to', 'from');
  const down = stepsBack(nodes[0].id, edges, 'from', 'to');
  return function* wayFrom(node) {
    const steps = node.side === 'upstream' ? up : down;
    for (let id = steps.get(node.id); id !== undefined; id = steps.get(id)) {
      yield id;
    }
  };
}

function choose(
  { nodes }: Lineage,
  wayFrom: (node: LineageNode) => Generator<string>,
  scale: number,
  found?: LineageNode[],
): Set<string> {
  const room = ROOM * scale;
  const few = ROOM_FOR_ONE_SORT * scale;
  if (!found && nodes.length <= room) {
    return new Set(nodes.map(({ id }) => id));
  }
  const leading = (
    found
      ? [found]
      : [
          nodes.filter(({ cause }) => cause),
          nodes.filter(
            ({ side, type }) => side === 'downstream' && type === 'dashboard',
          ),
        ]
  ).flatMap(sort => sort.slice(0, few));
  const chosen = new Set([nodes[0], ...leading].map(({ id }) => id));
  for (const node of leading) {
    const missing = [...wayFrom(node)].filter(id => !chosen.has(id));
    if (chosen.size + missing.length <= room) {
      missing.forEach(id => chosen.add(id));
    }
  }
  if (found) {
    return chosen;
  }

  const taken = new Map<string, number>();
  const take = ({ id, side, depth }: LineageNode): void => {
    chosen.add(id);
    taken.set(side + depth, (taken.get(side + depth) ?? 0) + 1);
  };
  nodes.filter(({ id }) => chosen.has(id)).forEach(take);
  for (const node of [...nodes].sort((a, b) => a.depth - b.depth)) {
    if (
      chosen.size < room &&
      !chosen.has(node.id) &&
      (taken.get(node.side + node.depth) ?? 0) < few &&
      chosen.has(wayFrom(node).next().value)
    ) {
      take(node);
    }
  }
  return chosen;
}

/**
 * All of a small lineage. Of a large one: the causes, the dashboards downstream,
 * the ways to them, and then the nearest. With `found`, those and the ways to them.
 */
export function excerptOf(
  lineage: Lineage,
  scale: number,
  found?: LineageNode[],
): Excerpt {
  const wayFrom = waysToSubject(lineage);
  const chosen = choose(lineage, wayFrom, scale, found);
  const nodes = lineage.nodes.filter(({ id }) => chosen.has(id));

  const edges: Excerpt['edges'] = [];
  const more = new Map<string, number>();
  for (const { from, to } of lineage.edges) {
    const drawn = [from, to].filter(id => chosen.has(id));
    if (drawn.length === 2) {
      edges.push({ from, to, direct: true });
    } else if (drawn.length === 1) {
      more.set(drawn[0], (more.get(drawn[0]) ?? 0) + 1);
    }
  }
  for (const node of nodes) {
    const nearest = [...wayFrom(node)].find(id => chosen.has(id));
    const [from, to] =
      node.side === 'upstream' ? [node.id, nearest] : [nearest, node.id];
    if (
      from !== undefined &&
      to !== undefined &&
      !edges.some(edge => edge.from === from && edge.to === to)
    ) {
      edges.push({ from, to, direct: false });
    }
  }
  return {
    nodes: nodes.map(node => ({ ...node, more: more.get(node.id) ?? 0 })),
    edges,
    sought: (found?.[0] ?? nodes.find(({ cause }) => cause) ?? nodes[0]).id,
  };
}
