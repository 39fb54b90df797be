import stronglyConnected from 'strongly-connected-components';

/** That `dashboardId` depends directly on `upstreamId`. */
export interface Dependency {
  dashboardId: number;
  upstreamId: number;
  /** The two lie on a cycle. */
  cyclic: boolean;
  /** The upstream is the job that runs the dependant's build, or the builds of all that it gives the dependant. */
  runs?: boolean;
}

export interface Relative {
  id: number;
  /** 1 is direct. */
  depth: number;
  /** The relative and the dashboard depend on each other. */
  cyclic: boolean;
  /** Every link by which the relative was reached is one that `runs`. */
  runs: boolean;
}

/**
 * Numbers the nodes so that two have the same number if they are on a cycle.
 * The map lists each node after those that its edges lead to, cycles aside.
 */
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
  stepsFrom: (id: number) => Dependency[] | undefined,
  to: 'upstreamId' | 'dashboardId',
): Relative[] {
  const reached = new Map([[id, { id, depth: 0, cyclic: true, runs: false }]]);
  for (const from of reached.values()) {
    for (const { [to]: next, cyclic, runs = false } of stepsFrom(from.id) ??
      []) {
      const known = reached.get(next);
      if (known) {
        known.runs &&= runs;
      } else {
        reached.set(next, {
          id: next,
          depth: from.depth + 1,
          cyclic: from.cyclic && cyclic,
          runs,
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
    return walk(id, from => this.upstreams.get(from), 'upstreamId');
  }

  /** All dependants at any depth, nearest first, beginning with some of the direct links. */
  below(id: number, links = this.dependants.get(id)): Relative[] {
    return walk(
      id,
      from => (from === id ? links : this.dependants.get(from)),
      'dashboardId',
    );
  }

  /** The links along which data flows: a job runs a model, but is not read by it. */
  withoutJobs(): DependencyGraph {
    return new DependencyGraph(
      [...this.upstreams.values()].flat().filter(link => !link.runs),
    );
  }
}
