import stronglyConnected from 'strongly-connected-components';

/** That `dashboardId` depends directly on `upstreamId`. */
export interface Dependency {
  dashboardId: number;
  upstreamId: number;
  /** The two lie on a cycle. */
  cyclic: boolean;
}

export interface Relative {
  id: number;
  /** 1 is direct. */
  depth: number;
  /** The relative and the dashboard depend on each other. */
  cyclic: boolean;
}

/** Numbers the nodes so that two have the same number if they are on a cycle. */
export function cyclesOf<T>(edges: ReadonlyMap<T, T[]>): Map<T, number> {
  const nodes = [...edges.keys()];
  const indexes = new Map(nodes.map((node, index) => [node, index]));
  const { components } = stronglyConnected(
    nodes.map(node => edges.get(node)!.flatMap(to => indexes.get(to) ?? [])),
  );
  return new Map(
    components.flatMap((members, number) =>
      members.map(index => [nodes[index], number] as const),
    ),
  );
}

/**
 * The entities that each dashboard depends on, up to the nearest dashboards. An
 * entity that is no dashboard, such as a table, passes a dependency on to
 * whatever it depends on itself.
 */
export function nearestDependencies(
  dashboards: ReadonlyMap<string, string[]>,
  others: ReadonlyMap<string, string[]>,
): Map<string, string[]> {
  const reachedFrom = (ref: string, dependsOn: string[]): string[] => {
    const reached = new Set(dependsOn);
    for (const target of reached) {
      if (!dashboards.has(target)) {
        others.get(target)?.forEach(next => reached.add(next));
      }
    }
    return [...reached].filter(target => target !== ref);
  };
  return new Map(
    [...dashboards].map(([ref, dependsOn]) => [
      ref,
      reachedFrom(ref, dependsOn),
    ]),
  );
}

function walk(
  id: number,
  steps: Map<number, Dependency[]>,
  to: 'upstreamId' | 'dashboardId',
): Relative[] {
  const reached = new Map([[id, { id, depth: 0, cyclic: true }]]);
  for (const from of reached.values()) {
    for (const { [to]: next, cyclic } of steps.get(from.id) ?? []) {
      if (!reached.has(next)) {
        reached.set(next, {
          id: next,
          depth: from.depth + 1,
          cyclic: from.cyclic && cyclic,
        });
      }
    }
  }
  return [...reached.values()].slice(1);
}

export class DependencyGraph {
  /** Each dashboard's direct dependencies, and those on it. */
  readonly upstreams: Map<number, Dependency[]>;
  readonly dependants: Map<number, Dependency[]>;

  constructor(dependencies: Dependency[]) {
    this.upstreams = Map.groupBy(dependencies, each => each.dashboardId);
    this.dependants = Map.groupBy(dependencies, each => each.upstreamId);
  }

  /** All upstreams at any depth, nearest first. */
  above(id: number): Relative[] {
    return walk(id, this.upstreams, 'upstreamId');
  }

  below(id: number): Relative[] {
    return walk(id, this.dependants, 'dashboardId');
  }
}
