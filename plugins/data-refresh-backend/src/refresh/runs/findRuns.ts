import type {
  RefreshKind,
  RunStatus,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import type { Row } from '../../platform/database/bulk';
import {
  anyOf,
  newestFirst,
  type Range,
} from '../../platform/database/clauses';
import {
  column,
  Table,
  type Filter,
  type RecordOf,
} from '../../platform/database/Table';
import { selectStatuses } from '../../verdict/status/findStatuses';
import { runsTable, type RunRecord } from './RunRecord';

export const findRuns = runsTable.find;

export async function countRuns(
  db: Knex,
  filter: Filter<RunRecord>,
): Promise<number> {
  const [{ total }] = await runsTable.where(db, filter).count({ total: '*' });
  return Number(total);
}

/** The open runs whose lease, or whose time-out in another tool, has passed. */
export function findOverdueRuns(
  db: Knex,
  kind: RefreshKind[],
  now: number,
): Promise<RunRecord[]> {
  return runsTable.read(
    runsTable
      .where(db, { kind, status: ['queued', 'running'] })
      .where('lease_expires_at', '<=', now),
  );
}

/** With more dashboards than this, planning a query that lists them takes longer than running it. */
const MANY_DASHBOARDS = 500;
/** How many pages of everyone's runs are then searched first. */
const PAGES_SEARCHED = 6;

/** The refreshes of some dashboards, newest first. */
export async function findHistory(
  db: Knex,
  dashboardIds: 'all' | number[],
  { status, ...range }: Range & { status?: RunStatus[] },
): Promise<RunRecord[]> {
  const query = runsTable.where(db, {
    purpose: 'refresh',
    ...(status && { status }),
  });
  if (dashboardIds === 'all') {
    query.whereNotExists(
      selectStatuses(db)
        .whereRaw('status.dashboard_id = runs.dashboard_id')
        .whereNotNull('removed_at'),
    );
  } else if (dashboardIds.length === 1) {
    // An equality lets the dashboard's index give the order too.
    query.where('dashboard_id', dashboardIds[0]);
  } else {
    const ids =
      dashboardIds.length > MANY_DASHBOARDS &&
      (await findAmongNewest(query.clone(), dashboardIds, range));
    query.where(
      ids ? anyOf(db, 'id', ids) : anyOf(db, 'dashboard_id', dashboardIds),
    );
  }
  return runsTable.read(newestFirst(query, range));
}

/** The ids of a whole page of some dashboards' runs, if the newest of all runs hold as many. */
async function findAmongNewest(
  query: Knex.QueryBuilder,
  dashboardIds: number[],
  { before, limit }: Range,
): Promise<number[] | undefined> {
  const newest = await runsTable.read(
    newestFirst(query, { before, limit: PAGES_SEARCHED * limit }),
    'id',
    'dashboardId',
  );
  const wanted = new Set(dashboardIds);
  const ids = newest
    .filter(run => wanted.has(run.dashboardId))
    .map(run => run.id);
  return ids.length >= limit ? ids.slice(0, limit) : undefined;
}

const barsTable = new Table('runs', {
  dashboardId: column.number,
  status: column.oneOf<RunStatus>(),
  first: column.number,
  last: column.number,
  runs: column.number,
});

/** The refreshes since `from`, with those of one status that began within `grain` joined. */
export async function findBars(
  db: Knex,
  ids: number[],
  { from, now, grain }: { from: number; now: number; grain: number },
): Promise<RecordOf<typeof barsTable>[]> {
  const start = 'coalesce(started_at, queued_at)';
  const rows: Row[] = await runsTable
    .where(db, { purpose: 'refresh', dashboardId: ids })
    .where(query =>
      query.where('finished_at', '>=', from).orWhereNull('finished_at'),
    )
    .groupByRaw(`dashboard_id, status, ${start} / ${grain}`)
    .select(
      'dashboard_id',
      'status',
      db.raw(
        `min(${start}) as first, max(coalesce(finished_at, ${now})) as last, count(*) as runs`,
      ),
    )
    .orderBy('first');
  return rows.map(barsTable.fromRow);
}
