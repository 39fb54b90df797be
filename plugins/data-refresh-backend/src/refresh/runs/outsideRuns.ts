import type { Knex } from 'knex';
import { sortBy } from 'lodash';
import { newestFirst } from '../../platform/database/clauses';
import type { Filter } from '../../platform/database/Table';
import type { Status } from '../../verdict/status/Status';

import { runsTable, type RunRecord } from './RunRecord';

/** Of two runs that began together, the one that failed counts as the newer. */
const NEWEST_FIRST = "queued_at desc, status = 'failed' desc, outside_id desc";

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

/** The same order as in the database, reversed. */
export function oldestFirst(runs: Iterable<RunRecord>): RunRecord[] {
  return sortBy(
    [...runs],
    'queuedAt',
    run => run.status === 'failed',
    'outsideId',
  );
}

/** The runs that match, among those reported for the present targets of some dashboards. */
export async function findOutsideRunsOfAll(
  db: Knex,
  statuses: Status[],
  filter: Filter<RunRecord>,
): Promise<RunRecord[]> {
  const versions = new Map(
    statuses.map(status => [status.dashboardId, status.version]),
  );
  const runs = await runsTable.find(db, {
    dashboardId: [...versions.keys()],
    ...filter,
  });
  return runs.filter(
    run =>
      run.outsideId !== null && run.version === versions.get(run.dashboardId),
  );
}

/** The `count` newest runs that have ended, and the newest good one. */
export async function findRecentRuns(
  db: Knex,
  status: Status,
  count: number,
): Promise<RunRecord[]> {
  const ended = selectOutside(db, status).whereNotNull('finished_at');
  return [
    ...(await runsTable.read(ended.limit(count))),
    ...(await findOutsideRuns(db, status, { status: 'succeeded' }, 1)),
  ];
}

/** Stores some fields of each of many runs. */
export function updateRuns(
  db: Knex,
  changes: Partial<RunRecord>[],
): Promise<void> {
  return runsTable.updateEach(db, 'id', changes);
}

/** Stores new runs of another tool, and gives each its id. */
export async function insertOutsideRuns(
  db: Knex,
  runs: RunRecord[],
): Promise<void> {
  const keyOf = (run: Pick<RunRecord, 'dashboardId' | 'number'>): string =>
    `${run.dashboardId} ${run.number}`;
  const inserted = await runsTable.insert(
    db,
    runs,
    'id',
    'dashboardId',
    'number',
  );
  const ids = new Map(inserted.map(run => [keyOf(run), run.id]));
  runs.forEach(run => Object.assign(run, { id: ids.get(keyOf(run)) }));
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
