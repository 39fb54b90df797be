import stronglyConnected from 'strongly-connected-components';

/** That `dashboardId` depends directly on `upstreamId`. */
export interface Dependency {
  dashboardId: number;
  upstreamId: number;
  cyclic: boolean;
}

export interface Relative {
  id: number;
  /** 1 is direct. */
  depth: number;
  /** It and the dashboard depend on each other. */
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
 * Each dashboard's direct upstreams. An entity that is no dashboard, such as a
 * table, passes a dependency on to whatever it depends on itself.
 */
export function directUpstreams(
  dashboards: ReadonlyMap<string, string[]>,
  others: ReadonlyMap<string, string[]>,
): Map<string, string[]> {
  const upstreamsOf = (ref: string, dependsOn: string[]): string[] => {
    const reached = new Set(dependsOn);
    for (const target of reached) {
      if (!dashboards.has(target)) {
        others.get(target)?.forEach(next => reached.add(next));
      }
    }
    return [...reached].filter(
      target => target !== ref && dashboards.has(target),
    );
  };
  return new Map(
    [...dashboards].map(([ref, dependsOn]) => [
      ref,
      upstreamsOf(ref, dependsOn),
    ]),
  );
}

/** Makes the function that lists all of a dashboard's relatives one way, nearest first. */
export function walker(
  dependencies: Dependency[],
  direction: 'up' | 'down',
): (id: number) => Relative[] {
  const steps = new Map<number, { to: number; cyclic: boolean }[]>();
  for (const { dashboardId, upstreamId, cyclic } of dependencies) {
    const [from, to] =
      direction === 'up'
        ? [dashboardId, upstreamId]
        : [upstreamId, dashboardId];
    const known = steps.get(from) ?? [];
    known.push({ to, cyclic });
    steps.set(from, known);
  }

  return id => {
    const reached = new Map([[id, { id, depth: 0, cyclic: true }]]);
    for (const from of reached.values()) {
      for (const { to, cyclic } of steps.get(from.id) ?? []) {
        if (!reached.has(to)) {
          const depth = from.depth + 1;
          reached.set(to, { id: to, depth, cyclic: from.cyclic && cyclic });
        }
      }
    }
    return [...reached.values()].slice(1);
  };
}
