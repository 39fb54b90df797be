import { map, sortBy, uniqBy } from 'lodash';
import { findRuns } from '../../refresh/runs/findRuns';
import {
  findOutsideRunsOfAll,
  insertOutsideRuns,
  updateRuns,
} from '../../refresh/runs/outsideRuns';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import { addUsage } from '../../refresh/runs/usage';
import type { Filter } from '../../platform/database/Table';
import { hasNewData } from '../../verdict/status/endRuns';
import { getStatuses } from '../../verdict/status/findStatuses';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { Status } from '../../verdict/status/Status';
import { loadGraph } from '../../verdict/upstream/dependencies';
import { lastUpstreamTrouble } from '../../verdict/upstream/traceTrouble';
import { Endings } from './Endings';
import { isFinal } from './mergeReport';
import type { Delivery, Report } from './Report';
import { followRuns, recordReportedChecks } from './reportedChecks';
import { ReportedRuns } from './ReportedRuns';

async function loadRuns(
  { tx }: LockedStatuses,
  histories: ReportedRuns[],
  filter: Filter<RunRecord>,
): Promise<void> {
  const byId = new Map(histories.map(each => [each.dashboard.id, each]));
  const runs = await findOutsideRunsOfAll(tx, map(histories, 'status'), filter);
  runs.forEach(run => byId.get(run.dashboardId)!.remember(run));
}

async function saveRuns(
  { tx }: LockedStatuses,
  histories: ReportedRuns[],
): Promise<void> {
  const unsaved = histories.flatMap(each => [...each.unsaved]);
  histories.forEach(each => each.unsaved.clear());
  await updateRuns(
    tx,
    unsaved.flatMap(([{ id }, fields]) => (id ? { ...fields, id } : [])),
  );
  await insertOutsideRuns(
    tx,
    unsaved.flatMap(([run]) => (run.id ? [] : run)),
  );
}

/** Counts what the changed runs have landed, and tells those who listen. */
async function announce(
  locked: LockedStatuses,
  histories: ReportedRuns[],
): Promise<void> {
  const { context, tx } = locked;
  const changed = histories.flatMap(each => [...each.changed]);
  const landed = (run: RunRecord, key: 'rows' | 'bytes'): number =>
    run.status === 'succeeded' ? (run[key] ?? 0) : 0;
  await addUsage(
    locked,
    changed
      .map(([run, before]) => ({
        dashboardId: run.dashboardId,
        rows: landed(run, 'rows') - landed(before, 'rows'),
        bytes: landed(run, 'bytes') - landed(before, 'bytes'),
      }))
      .filter(({ rows, bytes }) => rows || bytes),
  );
  for (const [{ status, source }, before] of changed) {
    if (isFinal(status) && !isFinal(before.status)) {
      context.changes.emitOnCommit(tx, 'runEnded', { status, source });
    }
  }
}

/** Gives the last time that a dashboard had trouble upstream, as this transaction has left things. */
async function traceUpstreams(
  { tx, now, get }: LockedStatuses,
  ids: number[],
  lockedIds: Set<number>,
): Promise<(status: Status) => number> {
  const graph = (await loadGraph(tx, ids, 'above')).withoutJobs();
  const stored = await getStatuses(
    tx,
    [...graph.dependants.keys()].filter(id => !lockedIds.has(id)),
  );
  const statusOf = (id: number): Status => stored.get(id) ?? get(id);
  return status => lastUpstreamTrouble(graph, statusOf, status, now);
}

/** Closes the runs that are lost, and brings each status in line with all of its runs. */
async function settle(
  locked: LockedStatuses,
  histories: ReportedRuns[],
): Promise<void> {
  const statuses = map(histories, 'status');
  await loadRuns(locked, histories, { decides: true });
  await loadRuns(locked, histories, { status: ['queued', 'running'] });
  await loadRuns(locked, histories, {
    id: statuses.flatMap(each => [each.lastRunId, each.lastGoodRunId]),
  });
  for (const history of histories) {
    history.closeLost();
    await history.compareCounts();
  }
  await saveRuns(locked, histories);
  await announce(locked, histories);

  const waiting = await findRuns(
    locked.tx,
    { id: map(statuses, 'activeRunId'), outsideId: null, finishedAt: null },
    'id',
    'queuedAt',
  );
  const troubleAbove = await traceUpstreams(
    locked,
    histories.flatMap(each =>
      each.toTrace.length > 0 ? each.dashboard.id : [],
    ),
    new Set(map(statuses, 'dashboardId')),
  );
  const ended = [];
  for (const history of histories) {
    history.backdate();
    const { status: before, toTrace } = history;
    const { dashboardId } = before;
    const troubleAt = toTrace.length > 0 ? troubleAbove(before) : 0;
    toTrace.forEach(run => history.noteUpstreamTrouble(run, troubleAt));
    const judged = await history.judge();
    const active =
      waiting.find(run => run.id === before.activeRunId) ?? judged.active;
    locked.record(dashboardId, {
      type: 'reported',
      history: { ...judged, active },
    });

    history.backdate();

    const after = history.status;
    const isNew = hasNewData(before, after);
    const isRecounted = isNew || history.isRecounted;
    if (
      isRecounted ||
      after.failedRunId !== before.failedRunId ||
      after.lastGoodRunId !== before.lastGoodRunId
    ) {
      const rows = isRecounted ? history.served?.rows : undefined;
      ended.push({ dashboardId, hasNewData: isNew, rows });
    }
  }
  await saveRuns(locked, histories);
  await followRuns(locked, ended);
}

function concernsChecks({
  checks,
  listings,
  withdrawn,
  ended,
}: Report): boolean {
  return [checks, listings, withdrawn, ended].some(list => list?.length);
}

/** Oldest first, so that an imported history is numbered in order. */
function inOrder(reports: Report[]): Report[] {
  return sortBy(
    uniqBy(reports, report => report.run?.id ?? report),
    ({ run }) => run?.startedAt ?? run?.queuedAt ?? run?.finishedAt,
  );
}

/**
 * Stores clean reports about locked dashboards, upstream first, in a number of
 * queries that does not grow with theirs. With `rejudge`, a dashboard is judged
 * again even if nothing is new. Resolves to the runs that were reported.
 */
export async function applyDeliveries(
  locked: LockedStatuses,
  deliveries: Delivery[],
  { rejudge = false } = {},
): Promise<RunRecord[]> {
  const { tx, now, get } = locked;
  const endingsOf = await Endings.load(
    tx,
    deliveries.map(({ dashboard }) => get(dashboard.id)),
    now,
  );
  const all = deliveries.map(({ dashboard, reports, build }) => {
    const endings = endingsOf.get(dashboard.id)!;
    const history = new ReportedRuns(locked, dashboard, endings, build);
    return { dashboard, reports: inOrder(reports), endings, history };
  });
  await loadRuns(locked, map(all, 'history'), {
    outsideId: [
      ...new Set(
        all.flatMap(each => each.reports.flatMap(({ run }) => run?.id ?? [])),
      ),
    ],
  });

  const reported: RunRecord[] = [];
  const withNews = all.filter(({ reports, endings, history }) => {
    const runs = reports.flatMap(({ run, at }) =>
      run ? history.add(run, at && Math.min(at, now)) : [],
    );
    reported.push(...runs);
    const listings = reports.flatMap(report => report.listings ?? []);
    listings.forEach(listing =>
      endings.addListing({ ...listing, at: Math.min(listing.at, now) }),
    );
    const ended = reports.flatMap(report => report.ended ?? []);
    ended.forEach(mention => endings.end(mention));
    // Most polls list only runs that are known to be over.
    return (
      rejudge ||
      history.changed.size + listings.length + ended.length > 0 ||
      history.status.activeRunId !== null
    );
  });
  await recordReportedChecks(
    locked,
    all.filter(({ reports }) => reports.some(concernsChecks)),
  );
  await settle(locked, map(withNews, 'history'));
  await Endings.save(tx, [...endingsOf.values()]);
  return reported;
}
