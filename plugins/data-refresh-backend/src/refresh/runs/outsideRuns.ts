import type { Knex } from 'knex';
import { newestFirst } from '../../platform/database/clauses';
import type { Filter } from '../../platform/database/Table';
import type { Status } from '../../verdict/status/Status';
import type { EndedRun } from '../../verdict/status/StatusEvent';
import { runsTable, type RunRecord } from './RunRecord';

/** Of two runs that began together, the one that failed counts as the newer. */
const NEWEST_FIRST = "queued_at desc, status = 'failed' desc, outside_id desc";

const ENDED = [
  'id',
  'status',
  'version',
  'trigger',
  'queuedAt',
  'finishedAt',
] as const;

/** The runs that another tool has reported for a dashboard's present target, newest first. */
function selectOutside(
  db: Knex,
  { dashboardId, version }: Status,
  filter?: Filter<RunRecord>,
): Knex.QueryBuilder {
  return runsTable
    .where(db, { dashboardId, version: version ?? 0, ...filter })
    .whereNotNull('outside_id')
    .orderByRaw(NEWEST_FIRST);
}

export function findOutsideRuns(
  db: Knex,
  status: Status,
  filter: Filter<RunRecord>,
  limit?: number,
): Promise<RunRecord[]> {
  const query = selectOutside(db, status, filter);
  return runsTable.read(limit ? query.limit(limit) : query);
}

/** The run that was heard of last, among those since `after` whose id is like `pattern`. */
export async function findLatestLike(
  db: Knex,
  status: Status,
  pattern: string,
  after: number,
): Promise<RunRecord | undefined> {
  const query = selectOutside(db, status)
    .whereRaw('outside_id like ?', [pattern])
    .where('queued_at', '>', after);
  return (
    await runsTable.read(newestFirst(query.clearOrder(), { limit: 1 }))
  )[0];
}

/** The row count of the last good run that began before `time` and has one. */
export async function findRowsBefore(
  db: Knex,
  status: Status,
  time: number,
): Promise<number | null> {
  const query = selectOutside(db, status, { status: 'succeeded' })
    .whereNotNull('rows')
    .where('queued_at', '<', time);
  return (await runsTable.read(query.limit(1), 'rows'))[0]?.rows ?? null;
}

export async function hasEndedSince(
  db: Knex,
  status: Status,
  time: number,
): Promise<boolean> {
  return !!(await selectOutside(db, status)
    .where('queued_at', '>', time)
    .whereNotNull('finished_at')
    .first('id'));
}

/** The run that began last, among those that have ended and match. */
export async function findLastEnded(
  db: Knex,
  status: Status,
  filter?: Filter<RunRecord>,
): Promise<EndedRun | undefined> {
  const [run] = await runsTable.read(
    selectOutside(db, status, filter).whereNotNull('finished_at').limit(1),
    ...ENDED,
  );
  return (
    run && { ...run, startedAt: run.queuedAt, finishedAt: run.finishedAt! }
  );
}

/**
 * The runs that the verdict rested on, with those that have `changed`, oldest
 * first. With `recent`, also that many of the newest, and the newest good one.
 */
export async function findDecidingRuns(
  db: Knex,
  status: Status,
  changed: number[],
  recent: number,
): Promise<RunRecord[]> {
  const ids = (filter: Filter<RunRecord>): Knex.QueryBuilder =>
    selectOutside(db, status, filter).pluck('id');
  const wanted: number[] = [
    ...changed,
    ...(await ids({ decides: true }).clearOrder()),
    ...(recent > 0
      ? [
          ...(await ids({}).whereNotNull('finished_at').limit(recent)),
          ...(await ids({ status: 'succeeded' }).limit(1)),
        ]
      : []),
  ];
  return (await findOutsideRuns(db, status, { id: wanted })).reverse();
}

/** Marks which of `runs` the verdict now rests on. Those are not pruned. */
export async function markDecidingRuns(
  db: Knex,
  runs: RunRecord[],
  needed: Set<number>,
): Promise<void> {
  await runsTable.updateEach(
    db,
    'id',
    runs
      .filter(run => run.decides !== needed.has(run.id))
      .map(({ id }) => ({ id, decides: needed.has(id) })),
  );
}

/** How many runs that began at or after `time` have failed, and when the first did. */
export async function countFailedSince(
  db: Knex,
  status: Status,
  time: number,
): Promise<{ count: number; since: number }> {
  const [{ count, since }] = await selectOutside(db, status)
    .clearOrder()
    .where('queued_at', '>=', time)
    .whereNotNull('failure')
    .count({ count: '*' })
    .select(db.raw('min(coalesce(finished_at, queued_at)) as since'));
  return { count: Number(count), since: Number(since) };
}

/** Cancels the open runs in another tool, once the dashboards follow another target. */
export async function abandonOutsideRuns(
  db: Knex,
  dashboardIds: number[],
  now: number,
): Promise<void> {
  await runsTable
    .where(db, { dashboardId: dashboardIds, finishedAt: null })
    .whereNotNull('outside_id')
    .update(
      runsTable.toRow({
        status: 'cancelled',
        finishedAt: now,
        leaseExpiresAt: null,
      }),
    );
}
