import type { TableName } from 'backstage-plugin-data-refresh-node';
import type { Knex } from 'knex';
import { isEqual, map, sortBy, uniqBy } from 'lodash';
import { column, Table } from '../../platform/database/Table';
import { isGone } from '../../verdict/dashboards/absence';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import { findListedOrMissing } from '../../verdict/dashboards/findListed';
import { isCause } from '../../verdict/upstream/traceTrouble';
import type { TableUse } from './joinTables';

/** Beyond these, the tables that were named longest ago are dropped. */
const MOST_TABLES = 2000;

/** The inputs and outputs that one event names. */
export interface ReportedTables {
  runId: string;
  at: number;
  reads: TableName[];
  writes: TableName[];
  /** The whole job has succeeded, so what this run has not named is no longer used. */
  endsRun: boolean;
}

interface Named extends Pick<ReportedTables, 'runId' | 'at'> {
  use: 'reads' | 'writes';
  table: TableName;
}

/** A row counts while its dashboard has that owner and follows that job. */
const reportedTable = new Table('reported_tables', {
  dashboardId: column.number,
  owner: column.text.orNull,
  job: column.text,
  tables: column.json<Named[]>(),
});

function holderOf({
  owner,
  target,
}: Pick<DashboardRecord, 'owner' | 'target'>): {
  owner: string | null;
  job: string;
} {
  return { owner, job: JSON.stringify([target?.namespace, target?.job]) };
}

function isHeldBy(
  row: { owner: string | null; job: string },
  dashboard: Pick<DashboardRecord, 'owner' | 'target'>,
): boolean {
  return isEqual({ owner: row.owner, job: row.job }, holderOf(dashboard));
}

/** For a dashboard whose status is locked. Events may come in any order. */
export async function noteReportedTables(
  tx: Knex.Transaction,
  dashboard: DashboardRecord,
  { runId, at, endsRun, ...named }: ReportedTables,
): Promise<void> {
  const [row] = await reportedTable.find(tx, { dashboardId: dashboard.id });
  const before = row && isHeldBy(row, dashboard) ? row.tables : [];
  const added = (['reads', 'writes'] as const).flatMap(use =>
    named[use].map(table => ({ use, table, runId, at })),
  );
  const all = uniqBy(
    sortBy([...added, ...before], each => -each.at),
    each => JSON.stringify([each.use, each.table]),
  );
  // A run that names no input at all says nothing of the job's inputs.
  const listed = new Set(
    all.flatMap(each => (endsRun && each.runId === runId ? each.use : [])),
  );
  const tables = all
    .filter(
      each => !listed.has(each.use) || each.runId === runId || each.at > at,
    )
    .slice(0, MOST_TABLES);
  if (!isEqual(tables, before)) {
    await reportedTable.upsert(
      tx,
      [{ dashboardId: dashboard.id, ...holderOf(dashboard), tables }],
      'dashboardId',
    );
  }
}

/**
 * What OpenLineage events have said of each dashboard, by its ref. One that
 * was healthy when it left the catalog is forgotten once it counts as gone.
 */
export async function findReportedTables(
  db: Knex,
  now: number,
): Promise<Map<string, TableUse>> {
  const rows = new Map(
    (await reportedTable.find(db)).map(row => [row.dashboardId, row]),
  );
  const uses = new Map<string, TableUse>();
  for (const { dashboard, status } of await findListedOrMissing(db, {
    id: [...rows.keys()],
  })) {
    const row = rows.get(dashboard.id)!;
    const isOver =
      isGone(status, now) && !isCause(status, false, status.removedAt!);
    const of = (use: Named['use']): TableName[] =>
      map(
        row.tables.filter(each => each.use === use),
        'table',
      );
    if (isHeldBy(row, dashboard) && !isOver) {
      uses.set(dashboard.entityRef, {
        readsTables: of('reads'),
        writesTables: of('writes'),
        owner: dashboard.owner,
        isSelfReported: true,
        isRetired: status.removedAt !== null,
      });
    }
  }
  return uses;
}
