import { range } from 'lodash';
import type { DashboardRecord } from '../dashboards/DashboardRecord';
import type { Status } from '../status/Status';
import { walker, type Dependency, type Relative } from '../upstream/graph';
import { Assessments, type Assessed } from './Assessments';

/** A dashboard that is in the catalog now. */
export interface Listed {
  dashboard: DashboardRecord;
  status: Status;
}

/** The refs of the dashboards that a read may touch. */
export type Scope = 'all' | ReadonlySet<string>;

const { compare } = new Intl.Collator('en');

/** The dashboards that are in the catalog, and what they depend on. */
export class BoardView {
  /** By name. */
  readonly all: Listed[];
  readonly dependencies: Dependency[];
  /** By upstream: the direct dependencies on it. */
  readonly dependants: Map<number, Dependency[]>;
  /** All of a dashboard's relatives one way, nearest first. */
  readonly above: (id: number) => Relative[];
  readonly below: (id: number) => Relative[];
  private readonly ids: number[];
  private readonly places: Map<number, number>;
  private readonly scopes = new WeakMap<ReadonlySet<string>, number[]>();
  private readonly verdicts = new Assessments(this);

  constructor(listed: Listed[], dependencies: Dependency[]) {
    this.all = listed.toSorted(
      ({ dashboard: a }, { dashboard: b }) =>
        compare(a.searchKey, b.searchKey) || a.id - b.id,
    );
    this.ids = this.all.map(({ dashboard }) => dashboard.id);
    this.places = new Map(this.ids.map((id, place) => [id, place]));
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

  /** The dashboards in a scope, with everything upstream taken into account at `now`. */
  assess(scope: Scope, now: number): readonly Assessed[] {
    const all = this.verdicts.at(now);
    return scope === 'all'
      ? all
      : this.placesIn(scope).map(place => all[place]);
  }

  idsIn(scope: ReadonlySet<string>): number[] {
    return this.placesIn(scope).map(place => this.ids[place]);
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

  /** A user's scope is one object for as long as it is remembered. */
  private placesIn(scope: ReadonlySet<string>): number[] {
    const places =
      this.scopes.get(scope) ??
      range(this.all.length).filter(place =>
        scope.has(this.all[place].dashboard.entityRef),
      );
    this.scopes.set(scope, places);
    return places;
  }
}
