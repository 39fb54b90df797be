import { NotFoundError } from '@backstage/errors';
import type {
  ItemType,
  TroubleVerdict,
  Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import { partition, range } from 'lodash';
import { earliestAfter } from '../../platform/time';
import { goneAt } from '../dashboards/absence';
import type { Listed } from '../dashboards/findListed';
import { isLapsed, nextVerdictDeadline } from '../status/deadlines';
import type { Status } from '../status/Status';
import {
  needsAttention,
  troubleOf,
  verdictOf,
  type UpstreamState,
} from '../status/verdict';
import { DependencyGraph, type Dependency } from '../upstream/graph';
import {
  isSameToRead,
  refreshedAt,
  traceReads,
  type Reads,
} from '../upstream/traceReads';
import {
  isCauseThrough,
  stateGivenBy,
  traceTrouble,
} from '../upstream/traceTrouble';

/**
 * A dashboard with its verdict. The fields that lists count and sort by are
 * copied in, since reaching into 10,000 statuses would take most of a request.
 */
export interface Assessed
  extends
    Listed,
    Pick<
      Status,
      'state' | 'failures' | 'lastSuccessAt' | 'lastRunAt' | 'nextRunAt'
    > {
  type: ItemType;
  verdict: Verdict;
  trouble: TroubleVerdict | null;
  upstream: UpstreamState;
  /** The state that the dashboard gives its dependants. */
  gives: UpstreamState;
  /** If it is a job: its trouble reaches the models that it runs. */
  reachesModels: boolean;
  /** Only with `deadline: upstream`. Its `lastSuccessAt` is then the oldest of these. */
  reads?: Reads;
  needsAttention: boolean;
  inProgress: boolean;
  lapsed: boolean;
  /** The dashboard's next deadline, or Infinity. */
  changesAt: number;
}

function assess(
  { dashboard, status }: Listed,
  upstream: UpstreamState,
  now: number,
  reads?: Reads,
): Assessed {
  const trouble = troubleOf(status, now);
  const gives = stateGivenBy(status, now);
  // A broken model can make a whole project stale, and its incident accounts for all of that.
  const isHeldUp =
    !!dashboard.project &&
    trouble === 'stale' &&
    upstream === 'flagged' &&
    status.openIncidents === 0;
  return {
    dashboard,
    status,
    type: dashboard.type,
    state: status.state,
    failures: status.failures,
    lastSuccessAt: refreshedAt(status, reads),
    lastRunAt: status.lastRunAt,
    nextRunAt: status.nextRunAt,
    verdict: verdictOf(status, upstream, now, reads),
    trouble,
    upstream,
    gives,
    reachesModels:
      gives !== 'healthy' &&
      isCauseThrough(status, { cyclic: false, runs: true }, now),
    reads,
    needsAttention: needsAttention(status, upstream, now) && !isHeldUp,
    inProgress: status.activeRunId !== null,
    lapsed: isLapsed(status, now),
    changesAt:
      earliestAfter(now, [nextVerdictDeadline(status, now), goneAt(status)]) ??
      Infinity,
  };
}

/** Whether two assessments of one dashboard mean the same for its dependants. */
function isSameDownstream(a: Assessed, b: Assessed): boolean {
  return (
    a.gives === b.gives &&
    a.reachesModels === b.reachesModels &&
    !a.trouble === !b.trouble
  );
}

/** The refs of the dashboards that a read may touch. */
export type Scope = 'all' | ReadonlySet<string>;

const { compare } = new Intl.Collator('en', { numeric: true });

/**
 * The dashboards that are in the catalog, with their verdicts at `now`. A
 * verdict is kept until a status changes or a deadline comes, here or upstream.
 * Those that have left the catalog are in no list, but still count as upstreams.
 */
export class BoardView {
  readonly graph: DependencyGraph;
  /** Those in the catalog by name, and then those that have left it. */
  private all: Assessed[];
  private readonly listedCount: number;
  private readonly places: Map<number, number>;
  private readonly scopes = new WeakMap<ReadonlySet<string>, number[]>();
  /** What `in` has returned since the last change. */
  private lists = new WeakMap<object, readonly Assessed[]>();
  /** No verdict changes by time alone before then. */
  private changesAt = -Infinity;

  constructor(
    known: Listed[],
    dependencies: Dependency[],
    public now: number,
  ) {
    const [listed, missing] = partition(
      known,
      each => each.status.removedAt === null,
    );
    const sorted = listed
      .sort(
        ({ dashboard: a }, { dashboard: b }) =>
          compare(a.searchKey, b.searchKey) || a.id - b.id,
      )
      .concat(missing);
    this.listedCount = listed.length;
    this.places = new Map(sorted.map((each, at) => [each.dashboard.id, at]));
    this.graph = new DependencyGraph(
      dependencies.filter(
        each =>
          this.places.has(each.dashboardId) && this.places.has(each.upstreamId),
      ),
    );
    this.all = this.assessAll(sorted);
  }

  get(id: number): Assessed | undefined {
    const found = this.getEvenIfMissing(id);
    return found?.status.removedAt === null ? found : undefined;
  }

  getEvenIfMissing(id: number): Assessed | undefined {
    return this.all[this.places.get(id) ?? -1];
  }

  /** The dashboards that have left the catalog. */
  missing(): Assessed[] {
    return this.all.slice(this.listedCount);
  }

  /** For a dashboard that the caller has just found in the database. */
  require(id: number): Assessed {
    const assessed = this.get(id);
    if (!assessed) {
      throw new NotFoundError('The dashboard has just left the catalog.');
    }
    return assessed;
  }

  /** Returns the same list until one of the dashboards changes, so that what is worked out from it can be kept. */
  in(scope: Scope): readonly Assessed[] {
    const key = scope === 'all' ? this : scope;
    const list = this.lists.get(key) ?? this.select(scope);
    this.lists.set(key, list);
    return list;
  }

  private select(scope: Scope): Assessed[] {
    if (scope === 'all') {
      return this.all.slice(0, this.listedCount);
    }
    // A user's scope is one object for as long as their permissions are remembered.
    const places =
      this.scopes.get(scope) ??
      range(this.listedCount).filter(at =>
        scope.has(this.all[at].dashboard.entityRef),
      );
    this.scopes.set(scope, places);
    return places.map(at => this.all[at]);
  }

  /** Takes in changed statuses, and moves to `now`. */
  update(statuses: Status[], now: number): void {
    const changed = new Map(
      statuses.map(each => [this.places.get(each.dashboardId) ?? -1, each]),
    );
    let retrace = now < this.now;
    this.now = now;
    const isDue = retrace || this.changesAt <= now;
    const places = isDue ? range(this.all.length) : [...changed.keys()];
    if (places.length === 0) {
      return;
    }
    let reread = false;
    for (const at of places) {
      const before = this.all[at];
      if (before && (before.changesAt <= now || changed.has(at))) {
        const { dashboard, upstream, reads } = before;
        const status = changed.get(at) ?? before.status;
        this.all[at] = assess({ dashboard, status }, upstream, now, reads);
        reread ||=
          !isSameToRead(before.status, status) && this.isRead(dashboard.id);
        retrace ||=
          this.graph.dependants.has(dashboard.id) &&
          !isSameDownstream(before, this.all[at]);
      }
    }
    if (retrace) {
      this.all = this.assessAll(this.all);
    } else if (reread) {
      this.readsOf(this.all).forEach((reads, id) => {
        const at = this.places.get(id)!;
        this.all[at] = assess(this.all[at], this.all[at].upstream, now, reads);
      });
    }
    this.lists = new WeakMap();
    // A deadline depends only on the dashboard's own status.
    this.changesAt = places.reduce(
      (first, at) => Math.min(first, this.all[at]?.changesAt ?? Infinity),
      isDue ? Infinity : this.changesAt,
    );
  }

  /** Whether the verdict or the age of a direct dependant rests on the dashboard's. */
  private isRead(id: number): boolean {
    return !!this.graph.dependants
      .get(id)
      ?.some(link => this.getEvenIfMissing(link.dashboardId)!.reads);
  }

  private readsOf(sorted: Listed[]): Map<number, Reads> {
    return traceReads(
      this.graph,
      sorted.flatMap(({ status }) =>
        status.deadline === 'upstream' ? status : [],
      ),
      id => sorted[this.places.get(id)!].status,
    );
  }

  private assessAll(sorted: Listed[]): Assessed[] {
    const upstreams = [...this.graph.dependants.keys()].map(
      id => sorted[this.places.get(id)!].status,
    );
    const stateOf = traceTrouble(this.graph, upstreams, this.now);
    const reads = this.readsOf(sorted);
    return sorted.map(each =>
      assess(
        each,
        stateOf(each.dashboard.id),
        this.now,
        reads.get(each.dashboard.id),
      ),
    );
  }
}
