import type { DashboardRecord } from '../dashboards/DashboardRecord';
import type { Status } from '../status/Status';
import { walker, type Dependency, type Relative } from '../upstream/graph';

/** A dashboard that is in the catalog now. */
export interface Listed {
  dashboard: DashboardRecord;
  status: Status;
}

const { compare } = new Intl.Collator('en');

/** The dashboards that are in the catalog, and what they depend on. */
export class Roster {
  /** By name. */
  readonly all: Listed[];
  readonly dependencies: Dependency[];
  /** By upstream: the direct dependencies on it. */
  readonly dependants: Map<number, Dependency[]>;
  /** All of a dashboard's relatives one way, nearest first. */
  readonly above: (id: number) => Relative[];
  readonly below: (id: number) => Relative[];
  private readonly places: Map<number, number>;

  constructor(listed: Listed[], dependencies: Dependency[]) {
    this.all = listed.toSorted(
      ({ dashboard: a }, { dashboard: b }) =>
        compare(a.searchKey, b.searchKey) || a.id - b.id,
    );
    this.places = new Map(
      this.all.map(({ dashboard }, place) => [dashboard.id, place]),
    );
    this.dependencies = dependencies.filter(
      each =>
        this.places.has(each.dashboardId) && this.places.has(each.upstreamId),
    );
    this.dependants = Map.groupBy(this.dependencies, each => each.upstreamId);
    this.above = walker(this.dependencies, 'up');
    this.below = walker(this.dependencies, 'down');
  }

  get(id: number): Listed | undefined {
    return this.all[this.places.get(id) ?? -1];
  }

  /** Whether more than this status has changed: its declaration, or its place in the graph. */
  isRelisted({ dashboardId, listings, removedAt }: Status): boolean {
    const known = this.get(dashboardId);
    return known ? known.status.listings !== listings : removedAt === null;
  }

  update(statuses: Status[]): void {
    for (const status of statuses) {
      const place = this.places.get(status.dashboardId);
      if (place !== undefined) {
        this.all[place] = { dashboard: this.all[place].dashboard, status };
      }
    }
  }
}
