import { isMatch, map, sortBy, uniq } from 'lodash';
import type { Period } from '../../platform/time';
import { CLOCK_TOLERANCE } from '../status/futureTimes';
import type { Status } from '../status/Status';
import { DependencyGraph, type Dependency } from '../upstream/graph';
import { deadlinesOf, type Change } from './changes';
import type { Interval } from './intervals';
import { judge, NOT_KNOWN, traceSurroundings, type Entry } from './judge';

/** A replay stops after judging about this many dashboards, so that it blocks the event loop only briefly. */
const MOST_WORK = 50_000;

/** What is stored now of the dashboards that have changed, and of all that is around them. */
export interface Present {
  statuses: Map<number, Status>;
  links: Dependency[];
  open: Interval[];
}

/** A change, with how it left the dashboard. */
interface Redo extends Change {
  after?: Status;
  linksAfter?: Dependency[];
}

/** One transaction, or else the deadlines of one moment. */
interface Step {
  at: number;
  dashboardIds: number[];
  changes: Redo[];
}

/** Puts statuses back to how they stood before some changes, and goes through the time since. */
export class Replay {
  /** The intervals that are new or have been changed. */
  readonly intervals = new Set<Interval>();
  /** The ids of the changes that have been taken in. */
  readonly done: number[] = [];

  private readonly statuses: Map<number, Status>;
  private readonly links: Map<number, Dependency[]>;
  private readonly open: Map<number, Interval>;
  private readonly changes: Redo[] = [];
  private graph: DependencyGraph;
  private work = 0;

  /** `changes` are all those that the present includes, oldest first. */
  constructor(present: Present, changes: Change[]) {
    this.statuses = new Map(present.statuses);
    this.links = Map.groupBy(present.links, link => link.dashboardId);
    this.open = new Map(present.open.map(each => [each.dashboardId, each]));

    const nextAt = new Map<number, number>();
    for (const change of changes.toReversed()) {
      const { dashboardId: id, before, linksBefore } = change;
      if (present.statuses.has(id)) {
        // A change that a fast clock dated cannot be later than the dashboard's next change.
        const at = Math.min(change.at, nextAt.get(id) ?? Infinity);
        nextAt.set(id, at);
        const after = this.statuses.get(id);
        const linksAfter = this.links.get(id);
        this.changes.push({ ...change, at, after, linksAfter });
        this.set(id, before ?? undefined, linksBefore ?? linksAfter);
      }
    }
    this.changes.reverse();
    this.graph = this.makeGraph();
  }

  /**
   * Takes in some of the changes, and the deadlines before them, within a period.
   * `alsoIds` are judged at its start. Gives the time up to which all is done.
   */
  run(changeIds: Set<number>, period: Period, alsoIds: number[] = []): number {
    const changes = this.changes.filter(change => changeIds.has(change.id));
    changes.forEach(change => this.openIntervalOf(change.dashboardId));
    this.judge(alsoIds, period.from);

    let reached = period.from;
    for (const step of stepsOf(changes, period)) {
      if (step.at > reached && this.work > MOST_WORK) {
        return reached;
      }
      this.take(step);
      reached = step.at;
    }
    return period.to;
  }

  private set(id: number, status?: Status, links: Dependency[] = []): void {
    this.links.set(id, links);
    if (status) {
      this.statuses.set(id, status);
    } else {
      this.statuses.delete(id);
    }
  }

  private makeGraph(): DependencyGraph {
    return new DependencyGraph([...this.links.values()].flat());
  }

  private take({ at, dashboardIds, changes }: Step): void {
    for (const { id, dashboardId, after, linksAfter } of changes) {
      this.set(dashboardId, after, linksAfter);
      this.done.push(id);
    }
    if (changes.some(change => change.linksBefore)) {
      this.graph = this.makeGraph();
    }
    const troubled = this.judge(dashboardIds, at);
    // A deadline can only add trouble. If upstream trouble already reaches the dashboard, its dependants do not change.
    const isNews = (id: number): boolean =>
      changes.length > 0 ||
      !troubled.has(id) ||
      !!this.graph.upstreams.get(id)?.some(link => link.cyclic);
    const below = new Set<number>();
    const front = dashboardIds.filter(isNews);
    for (const id of front) {
      for (const { dashboardId } of this.graph.dependants.get(id) ?? []) {
        if (!below.has(dashboardId)) {
          below.add(dashboardId);
          front.push(dashboardId);
        }
      }
    }
    this.judge([...below], at);
  }

  /** Records the entries of some dashboards, and gives those that upstream trouble reaches. */
  private judge(dashboardIds: number[], at: number): Set<number> {
    const ids = dashboardIds.filter(id => this.statuses.has(id));
    const statuses = new Map(ids.map(id => [id, this.statuses.get(id)!]));
    const links: Dependency[] = [];
    for (const id of statuses.keys()) {
      for (const link of this.links.get(id) ?? []) {
        const upstream = this.statuses.get(link.upstreamId);
        if (upstream) {
          statuses.set(link.upstreamId, upstream);
          links.push(link);
        }
      }
    }
    this.work += statuses.size;

    const around = traceSurroundings(new DependencyGraph(links), statuses, at);
    for (const id of ids) {
      const open = this.openIntervalOf(id);
      this.record(open, judge(statuses.get(id)!, around(id), open, at), at);
    }
    return new Set(ids.filter(id => around(id).upstream !== 'healthy'));
  }

  private openIntervalOf(dashboardId: number): Interval {
    return this.open.get(dashboardId) ?? this.begin(dashboardId, NOT_KNOWN, 0);
  }

  private begin(dashboardId: number, entry: Entry, since: number): Interval {
    const interval = { ...entry, dashboardId, since, until: null };
    this.open.set(dashboardId, interval);
    this.intervals.add(interval);
    return interval;
  }

  private record(open: Interval, entry: Entry, at: number): void {
    if (isMatch(open, entry)) {
      return;
    }
    this.intervals.add(open);
    if (open.since >= at) {
      Object.assign(open, entry);
    } else {
      open.until = at;
      this.begin(open.dashboardId, entry, at);
    }
  }
}

/** What happened in a period, in order. A deadline comes before a change of the same moment. */
function stepsOf(changes: Redo[], { from, to }: Period): Step[] {
  const deadlines = changes.flatMap(({ dashboardId, before, at }) =>
    (before ? deadlinesOf(before) : [])
      .filter(deadline => deadline > from && deadline <= Math.min(at, to))
      .map(deadline => ({ dashboardId, deadline })),
  );
  const byDeadline = [...Map.groupBy(deadlines, each => each.deadline)].map(
    ([at, due]) => ({
      at,
      dashboardIds: uniq(map(due, 'dashboardId')),
      changes: [],
    }),
  );

  // A change made just after the period waits for the next. One far beyond it was dated by a fast clock.
  const due = changes.filter(({ at }) => at <= to || at > to + CLOCK_TOLERANCE);
  const byTransaction = Map.groupBy(due, ({ at, stamp }) => `${at} ${stamp}`);
  return sortBy(
    [
      ...byDeadline,
      ...sortBy([...byTransaction.values()], '0.at').map(together => ({
        at: Math.min(Math.max(together[0].at, from), to),
        dashboardIds: uniq(map(together, 'dashboardId')),
        changes: together,
      })),
    ],
    'at',
  );
}
