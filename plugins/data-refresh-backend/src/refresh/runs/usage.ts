import type { Knex } from 'knex';
import { map, mapValues } from 'lodash';
import type { Context } from '../../platform/Context';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { monthOf } from '../../platform/time';
import type { LockedStatuses } from '../../verdict/status/reconcile';

/** What each dashboard's runs have used: time in one month, and rows and bytes in all. */
const usageTable = new Table('usage', {
  dashboardId: column.number,
  month: column.text,
  runTime: column.number,
  rows: column.number,
  bytes: column.number,
});

type Usage = Omit<RecordOf<typeof usageTable>, 'dashboardId' | 'month'>;

export async function addUsage(
  { context, tx, now }: LockedStatuses,
  added: ({ dashboardId: number } & Partial<Usage>)[],
): Promise<void> {
  const month = monthOf(now, context.settings.timezone);
  const stored = await usageTable.find(tx, {
    dashboardId: map(added, 'dashboardId'),
  });
  const totals = new Map(stored.map(each => [each.dashboardId, each]));
  for (const { dashboardId, runTime = 0, rows = 0, bytes = 0 } of added) {
    const before =
      totals.get(dashboardId) ?? usageTable.create({ dashboardId, month });
    totals.set(dashboardId, {
      dashboardId,
      month,
      runTime: runTime + (before.month === month ? before.runTime : 0),
      rows: rows + before.rows,
      bytes: bytes + before.bytes,
    });
  }
  await usageTable.upsert(tx, [...totals.values()], 'dashboardId');
}

/** The usage of some dashboards, given as ids or as a subquery. The run time is this month's. */
export async function sumUsage(
  { db, clock, settings }: Context,
  dashboards: number[] | Knex.QueryBuilder,
): Promise<Usage> {
  const query = Array.isArray(dashboards)
    ? usageTable.where(db, { dashboardId: dashboards })
    : usageTable.where(db).whereIn('dashboard_id', dashboards);
  const month = monthOf(clock(), settings.timezone);
  const [sums] = await query
    .select(
      db.raw('sum(run_time) filter (where month = ?) as ??', [
        month,
        'runTime',
      ]),
    )
    .sum({ rows: 'rows', bytes: 'bytes' });
  return mapValues(sums as Usage, Number);
}
