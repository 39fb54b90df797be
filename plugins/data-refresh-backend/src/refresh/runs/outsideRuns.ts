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

/** The newest good run, if any, and the ended runs that began after it, oldest first. */
export async function findEndedSinceGood(
  db: Knex,
  status: Status,
): Promise<EndedRun[]> {
  const [good] = await runsTable.read(
    selectOutside(db, status, { status: 'succeeded' }).limit(1),
    'queuedAt',
  );
  const runs = await runsTable.read(
    selectOutside(db, status)
      .whereNotNull('finished_at')
      .where('queued_at', '>=', good?.queuedAt ?? 0),
    ...ENDED,
  );
  return runs.reverse().map(({ queuedAt, finishedAt, ...run }) => ({
    ...run,
    startedAt: queuedAt,
    finishedAt: finishedAt!,
  }));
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
