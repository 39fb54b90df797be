import { map, sortBy, uniq, uniqBy } from 'lodash';
import type { Context } from '../../platform/Context';
import { inTransaction } from '../../platform/database/transaction';
import { correctTimes } from '../../refresh/correctTimes';
import { findOverdueRuns } from '../../refresh/runs/findRuns';
import { abandonOutsideRuns } from '../../refresh/runs/outsideRuns';
import { getRuns } from '../../refresh/runs/RunRecord';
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
import { Endings } from './Endings';
import { cleanReport, type Report } from './Report';
import { recordReportedChecks } from './reportedChecks';
import { ReportedRuns } from './ReportedRuns';

/**
 * Stores what another tool says about a locked dashboard, whether it pushed it
 * or we asked. Resolves to the id of each report's run.
 */
export async function applyReports(
  locked: LockedStatuses<SourceContext>,
  dashboard: DashboardRecord,
  reports: Report[],
): Promise<(number | null)[]> {
  const { context, now } = locked;
  const endings = await Endings.load(
    locked.tx,
    locked.get(dashboard.id),
    locked.now,
  );
  const runs = new ReportedRuns(locked, dashboard, endings);
  const cleaned = uniqBy(
    reports.map(report => cleanReport(context.sources, report)),
    report => report.run?.id ?? report,
  );
  await runs.load(cleaned.flatMap(({ run }) => run?.id ?? []));
  const ids: (number | null)[] = [];
  // Oldest first, so that an imported history is numbered in order.
  for (const { run, checks = [], listings = [], at } of sortBy(
    cleaned,
    each => each.run?.startedAt ?? each.run?.queuedAt ?? each.run?.finishedAt,
  )) {
    ids.push(run ? await runs.add(run, at && Math.min(at, now)) : null);
    for (const listing of listings) {
      endings.addListing({ ...listing, at: Math.min(listing.at, now) });
      runs.hasNews = true;
    }
    if (checks.length + listings.length > 0) {
      await recordReportedChecks(
        locked,
        dashboard,
        endings,
        checks,
        Math.min(at ?? now, now),
      );
      await endings.save();
    }
  }
  // Most polls list only runs that are known to be over.
  if (runs.hasNews || locked.get(dashboard.id).activeRunId !== null) {
    await runs.settle();
  }
  return ids;
}

/**
 * Locks a dashboard that refreshes elsewhere, and tells those that run after it
 * if `change` gives it a newer good run.
 */
export async function changeOutside<T>(
  context: SourceContext,
  dashboardId: number,
  change: (
    locked: LockedStatuses<SourceContext>,
    dashboard: DashboardRecord,
  ) => Promise<T>,
): Promise<T> {
  const followers = await findFollowers(context.db, [dashboardId]);
  return inTransaction(context.db, tx =>
    reconcile(context, tx, [dashboardId, ...followers], async locked => {
      await correctTimes(locked, dashboardId);
      const result = await change(
        locked,
        (await getDashboards(tx, [dashboardId])).get(dashboardId)!,
      );
      await updateFollowers(locked, followers, [dashboardId]);
      return result;
    }),
  );
}

async function settleAll(locked: LockedStatuses, ids: number[]): Promise<void> {
  for (const dashboard of (await getDashboards(locked.tx, ids)).values()) {
    const endings = await Endings.load(
      locked.tx,
      locked.get(dashboard.id),
      locked.now,
    );
    await new ReportedRuns(locked, dashboard, endings).settle();
  }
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
  locked: LockedStatuses,
  ids: number[],
): Promise<void> {
  const { get } = locked;
  const pushed = ids.filter(
    id => get(id).kind === 'pushed' && get(id).lastRunId !== null,
  );
  const hadData = pushed.filter(id => get(id).servedRunId !== null);
  await settleAll(locked, pushed);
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
