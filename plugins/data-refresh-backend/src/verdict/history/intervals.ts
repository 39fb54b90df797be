import type {
  TimeKind,
  Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { partition, uniq } from 'lodash';
import { DateTime } from 'luxon';
import { newestFirst, type Range } from '../../platform/database/clauses';
import { column, Table } from '../../platform/database/Table';
import type { Period } from '../../platform/time';
import type { Entry } from './judge';

const KEPT_MONTHS = 13;

/** A stretch of time in which a dashboard's entry stayed the same. A dashboard's intervals begin at zero and leave no gap. */
export interface Interval extends Entry {
  /** Absent until it is stored. */
  id?: number;
  dashboardId: number;
  since: number;
  /** Null while it lasts. */
  until: number | null;
}

const intervalsTable = new Table<Required<Interval>>('verdict_intervals', {
  id: column.number,
  dashboardId: column.number,
  since: column.number,
  until: column.number.orNull,
  verdict: column.oneOf<Verdict>().orNull,
  countsAs: column.oneOf<TimeKind>(),
  causeId: column.number.orNull,
  ownTrouble: column.flag,
  upstreamTrouble: column.flag,
});

/** Nothing is known of the time before this. */
export function keptSince(now: number): number {
  return DateTime.fromMillis(now, { zone: 'utc' })
    .minus({ months: KEPT_MONTHS })
    .toMillis();
}

/** Each dashboard's first interval, which is unknown time, grows to cover what is deleted. A gap would count as Up to date. */
export async function pruneIntervals(db: Knex, now: number): Promise<void> {
  const expired = (query: Knex.QueryBuilder): Knex.QueryBuilder =>
    query.where('since', '>', 0).where('until', '<', keptSince(now));
  await intervalsTable
    .where(db, { since: 0 })
    .whereIn(
      'dashboard_id',
      expired(intervalsTable.where(db)).select('dashboard_id'),
    )
    .update({
      until: expired(db.from('verdict_intervals as own'))
        .whereRaw('own.dashboard_id = verdict_intervals.dashboard_id')
        .max('until'),
    });
  await expired(intervalsTable.where(db)).delete();
}

export function findOpenIntervals(
  db: Knex,
  dashboardIds: number[],
): Promise<Interval[]> {
  return intervalsTable.find(db, { dashboardId: dashboardIds, until: null });
}

export async function saveIntervals(
  tx: Knex.Transaction,
  intervals: Interval[],
): Promise<void> {
  const [added, stored] = partition(intervals, each => each.id === undefined);
  await intervalsTable.updateEach(tx, 'id', stored);
  await intervalsTable.insert(tx, added);
}

/** Forgets what was recorded of the time after `now`, and gives the dashboards that this concerns. */
export async function forgetFuture(
  tx: Knex.Transaction,
  now: number,
): Promise<number[]> {
  await intervalsTable.where(tx).where('since', '>', now).delete();
  const ending = (): Knex.QueryBuilder =>
    intervalsTable.where(tx).where('until', '>', now);
  const ids: number[] = await ending().pluck('dashboard_id');
  await ending().update({ until: null });
  return uniq(ids);
}

function overlapping(
  query: Knex.QueryBuilder,
  { from, to }: Period,
): Knex.QueryBuilder {
  return query
    .where('since', '<', to)
    .where(either => either.whereNull('until').orWhere('until', '>', from));
}

/** One dashboard's intervals that reach into a period, oldest first. */
export function findIntervals(
  db: Knex,
  dashboardId: number,
  period: Period,
): Promise<Interval[]> {
  const query = overlapping(intervalsTable.where(db, { dashboardId }), period);
  return intervalsTable.read(query.orderBy(['since', 'id']));
}

export function findIntervalPage(
  db: Knex,
  range: Range,
): Promise<Required<Interval>[]> {
  return intervalsTable.read(newestFirst(intervalsTable.where(db), range));
}

/** When a dashboard last had another verdict than the given one. */
export async function findEndOfOthers(
  db: Knex,
  dashboardId: number,
  verdict: Verdict,
): Promise<number | null> {
  const [last] = await intervalsTable.read(
    intervalsTable
      .where(db, { dashboardId })
      .whereNot({ verdict })
      .whereNotNull('until')
      .orderBy('until', 'desc')
      .limit(1),
    'until',
  );
  return last?.until ?? null;
}

/** How long one dashboard's time counted in one way, for one cause. */
export interface TimeSpent extends Pick<
  Interval,
  'dashboardId' | 'countsAs' | 'causeId'
> {
  time: number;
}

/**
 * Adds up the time in a period for which dashboards were anything but Up to date.
 * All other time was Up to date, since intervals leave no gap, so those rows need not be read.
 */
export async function sumTimeSpent(
  db: Knex,
  dashboardIds: number[] | 'all',
  { from, to }: Period,
): Promise<TimeSpent[]> {
  const filter = dashboardIds === 'all' ? {} : { dashboardId: dashboardIds };
  const rows: TimeSpent[] = await overlapping(
    intervalsTable.where(db, filter),
    { from, to },
  )
    // This must match the partial index's condition exactly, or the index is not used.
    .whereRaw("counts_as <> 'upToDate'")
    .groupBy('dashboard_id', 'counts_as', 'cause_id')
    .select(
      {
        dashboardId: 'dashboard_id',
        countsAs: 'counts_as',
        causeId: 'cause_id',
      },
      db.raw(
        `cast(sum(
          case when until < :to then until else :to end -
          case when since > :from then since else :from end
        ) as double precision) as time`,
        { from, to },
      ),
    );
  return rows;
}
