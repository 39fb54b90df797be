import type { Knex } from 'knex';
import { map, uniq } from 'lodash';
import type { Context } from '../../platform/Context';
import { inTransaction } from '../../platform/database/transaction';
import { correctTimes } from '../../refresh/correctTimes';
import { findOverdueRuns } from '../../refresh/runs/findRuns';
import { abandonOutsideRuns } from '../../refresh/runs/outsideRuns';
import { getRuns, type RunRecord } from '../../refresh/runs/RunRecord';
import type { SourceContext } from '../../refresh/SourceContext';
import {
  getDashboards,
  type DashboardRecord,
} from '../../verdict/dashboards/DashboardRecord';
import {
  reconcile,
  reconcileAll,
  type LockedStatuses,
} from '../../verdict/status/reconcile';
import {
  findFollowers,
  updateFollowers,
} from '../../verdict/upstream/followers';
import { takeInEvidence } from '../push/dbtReports';
import { applyDeliveries } from './applyDeliveries';
import { cleanReport, type Report } from './Report';

/**
 * Stores what another tool says about a locked dashboard, whether it pushed it
 * or we asked. Resolves to the runs that were reported.
 */
export function applyReports(
  locked: LockedStatuses<SourceContext>,
  dashboard: DashboardRecord,
  reports: Report[],
): Promise<RunRecord[]> {
  const { sources } = locked.context;
  return applyDeliveries(locked, [
    { dashboard, reports: reports.map(each => cleanReport(sources, each)) },
  ]);
}

/**
 * Locks dashboards that refresh elsewhere, and tells those that run after them
 * if `change` gives one a newer good run.
 */
export async function changeAllOutside<T>(
  context: SourceContext,
  tx: Knex.Transaction,
  ids: number[],
  change: (
    locked: LockedStatuses<SourceContext>,
    dashboards: Map<number, DashboardRecord>,
  ) => Promise<T>,
): Promise<T> {
  const followers = await findFollowers(tx, ids);
  return reconcile(context, tx, [...ids, ...followers], async locked => {
    for (const id of ids) {
      await correctTimes(locked, id);
    }
    const result = await change(locked, await getDashboards(tx, ids));
    await updateFollowers(locked, followers, ids);
    return result;
  });
}

/** The same for one dashboard, in a transaction of its own. */
export function changeOutside<T>(
  context: SourceContext,
  id: number,
  change: (
    locked: LockedStatuses<SourceContext>,
    dashboard: DashboardRecord,
  ) => Promise<T>,
): Promise<T> {
  return inTransaction(context.db, tx =>
    changeAllOutside(context, tx, [id], (locked, dashboards) =>
      change(locked, dashboards.get(id)!),
    ),
  );
}

/** Judges the runs of locked dashboards again. */
export async function settleAll(
  locked: LockedStatuses,
  ids: number[],
): Promise<void> {
  const dashboards = await getDashboards(locked.tx, ids);
  await applyDeliveries(
    locked,
    [...dashboards.values()].map(dashboard => ({ dashboard, reports: [] })),
    { rejudge: true },
  );
}

/** After a change of target, a verdict rests on that target's runs alone. */
export async function resumeOutside(
  locked: LockedStatuses,
  ids: number[],
): Promise<void> {
  const { tx, now, get } = locked;
  await abandonOutsideRuns(tx, ids, now);
  const current = await getRuns(
    tx,
    ids.map(id => get(id).activeRunId ?? get(id).servedRunId),
  );
  const followed = map(
    current.filter(run => run.outsideId !== null),
    'dashboardId',
  );
  const affected = ids.filter(
    id => get(id).kind !== 'queried' || followed.includes(id),
  );
  affected.forEach(id => locked.record(id, { type: 'runsDropped' }));
  await settleAll(locked, affected);
}

/** Judges the runs of pushed dashboards again, since an edit may have changed `target.models`. */
export async function rejudgePushed(
  locked: LockedStatuses<SourceContext>,
  ids: number[],
): Promise<void> {
  const { context, tx, get } = locked;
  const pushed = ids.filter(id => get(id).kind === 'pushed');
  const hadData = pushed.filter(id => get(id).servedRunId !== null);
  const dashboards = [...(await getDashboards(tx, pushed)).values()];
  const taken = await takeInEvidence(locked, dashboards);
  await applyDeliveries(
    locked,
    dashboards
      .filter(({ id }) => get(id).lastRunId !== null || taken.has(id))
      .map(dashboard => ({
        dashboard,
        reports: (taken.get(dashboard.id) ?? []).map(report =>
          cleanReport(context.sources, report),
        ),
      })),
    { rejudge: true },
  );
  // A model that has never been built gets as long as a first run does.
  hadData
    .filter(id => get(id).servedRunId === null)
    .forEach(id => locked.record(id, { type: 'runsDropped' }));
}

/** Closes the runs elsewhere that have been open for longer than their time-out. */
export async function expireOutsideRuns(context: Context): Promise<void> {
  const runs = await findOverdueRuns(
    context.db,
    ['pushed', 'watched'],
    context.clock(),
  );
  const ids = uniq(map(runs, 'dashboardId'));
  await reconcileAll(context, ids, 'close the lost runs of', settleAll);
}
