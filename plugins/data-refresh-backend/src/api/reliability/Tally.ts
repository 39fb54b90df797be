import type {
  ReliabilityOutcome,
  TimeByKind,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import {
  sumIncidents,
  type IncidentSums,
} from '../../alerting/incidents/sumIncidents';
import type { Period } from '../../platform/time';
import type { BoardView } from '../../verdict/board/BoardView';
import {
  keptSince,
  sumTimeSpent,
  type TimeSpent,
} from '../../verdict/history/intervals';
import { CLOCK_TOLERANCE } from '../../verdict/status/futureTimes';
import { lengthOf, within } from './periods';

/** Beyond this many dashboards, it is quicker to add up all than to name them. */
const MOST_NAMED = 1000;
/** How many periods' sums are kept in memory. */
const MOST_KEPT = 6;

export function noTime(): TimeByKind {
  return {
    upToDate: 0,
    trouble: 0,
    paused: 0,
    archived: 0,
    unscheduled: 0,
    maintenance: 0,
    unknown: 0,
  };
}

export function trustedShare({ upToDate, trouble }: TimeByKind): number | null {
  return upToDate + trouble > 0 ? upToDate / (upToDate + trouble) : null;
}

function mean(total: number, count: number): number | null {
  // The clocks of two replicas may differ by more than an acknowledgement took.
  return count > 0 ? Math.max(0, Math.round(total / count)) : null;
}

/** The time and the incidents of some dashboards in one period. */
export class Tally implements IncidentSums {
  readonly time = noTime();
  incidents = 0;
  acknowledged = 0;
  timeToAcknowledge = 0;
  recovered = 0;
  timeToRecover = 0;

  addIncidents(sums: IncidentSums): void {
    this.incidents += sums.incidents;
    this.acknowledged += sums.acknowledged;
    this.timeToAcknowledge += sums.timeToAcknowledge;
    this.recovered += sums.recovered;
    this.timeToRecover += sums.timeToRecover;
  }

  add(other: Tally): void {
    // A loop over the kinds takes several times as long, and this is done for every dashboard.
    this.time.upToDate += other.time.upToDate;
    this.time.trouble += other.time.trouble;
    this.time.paused += other.time.paused;
    this.time.archived += other.time.archived;
    this.time.unscheduled += other.time.unscheduled;
    this.time.maintenance += other.time.maintenance;
    this.time.unknown += other.time.unknown;
    this.addIncidents(other);
  }

  toOutcome(): ReliabilityOutcome {
    return {
      trusted: trustedShare(this.time),
      incidents: this.incidents,
      timeToAcknowledge: mean(this.timeToAcknowledge, this.acknowledged),
      timeToRecover: mean(this.timeToRecover, this.recovered),
    };
  }
}

export interface Tallies {
  /** By dashboard. */
  each: Map<number, Tally>;
  troubles: TimeSpent[];
}

/** A view is replaced when a dashboard is added or the database is restored, and every ten minutes. */
const keptSums = new WeakMap<BoardView, Map<string, TimeSpent[]>>();

/** The time of all dashboards. That of a period which is over cannot change, so it is kept. */
async function sumAllTime(
  db: Knex,
  view: BoardView,
  period: Period,
  isOver: boolean,
): Promise<TimeSpent[]> {
  const kept = keptSums.get(view) ?? new Map<string, TimeSpent[]>();
  keptSums.set(view, kept);
  const key = `${period.from} ${period.to}`;
  const sums = kept.get(key) ?? (await sumTimeSpent(db, 'all', period));
  if (isOver && kept.set(key, sums).size > MOST_KEPT) {
    kept.delete([...kept.keys()][0]);
  }
  return sums;
}

/** Tallies a period up to `now`. The history must have been recorded since the view was read. */
export async function tallyPeriod(
  db: Knex,
  view: BoardView,
  ids: number[],
  period: Period,
  now: number,
): Promise<Tallies> {
  const past = within(period, { from: -Infinity, to: now });
  const kept = within(period, { from: keptSince(now), to: now });
  const asked = ids.length > MOST_NAMED ? 'all' : ids;
  const [spent, incidents] = await Promise.all([
    asked === 'all'
      ? sumAllTime(db, view, kept, kept.to < now - CLOCK_TOLERANCE)
      : sumTimeSpent(db, asked, kept),
    // An incident that has opened at this very moment is not in the future.
    sumIncidents(db, asked, {
      from: kept.from,
      to: Math.min(period.to, now + 1),
    }),
  ]);

  const each = new Map<number, Tally>();
  for (const id of ids) {
    const tally = new Tally();
    tally.time.upToDate = lengthOf(kept);
    tally.time.unknown = lengthOf(past) - lengthOf(kept);
    each.set(id, tally);
  }
  const troubles: TimeSpent[] = [];
  for (const row of spent) {
    const time = each.get(row.dashboardId)?.time;
    if (time && row.time > 0) {
      time[row.countsAs] += row.time;
      time.upToDate -= row.time;
      if (row.countsAs === 'trouble') {
        troubles.push(row);
      }
    }
  }
  incidents.forEach(sums => each.get(sums.dashboardId)?.addIncidents(sums));
  return { each, troubles };
}
