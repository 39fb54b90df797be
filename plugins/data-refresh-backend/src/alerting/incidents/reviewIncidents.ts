import type { Knex } from 'knex';
import { groupBy, isEqual, keyBy, sortBy, union, uniq } from 'lodash';
import { findProjectRecords } from '../../discovery/records';
import { resumeWatching } from '../../external/watch/pollPace';
import { inBatches } from '../../platform/database/inBatches';
import { setMark } from '../../platform/database/marks';
import { getChecks } from '../../refresh/checks/CheckRecord';
import { getRuns } from '../../refresh/runs/RunRecord';
import { getDashboards } from '../../verdict/dashboards/DashboardRecord';
import { keptSince } from '../../verdict/history/intervals';
import { findDue } from '../../verdict/status/findStatuses';
import { reconcile, type LockedStatuses } from '../../verdict/status/reconcile';
import {
  clearReviewRequests,
  findRequestedReviews,
  requestReviews,
} from '../../verdict/status/reviewRequests';
import { dependantsOf, loadGraph } from '../../verdict/upstream/dependencies';
import type { DependencyGraph } from '../../verdict/upstream/graph';
import {
  affectedBy,
  traceStoredReads,
  traceStoredTrouble,
} from '../../verdict/upstream/traceTrouble';
import type { AlertContext } from '../AlertContext';
import { DownstreamThreads } from '../downstream/DownstreamThreads';
import { pruneNotices } from '../outbox/deliveries';
import { findAffected } from './affected';
import { routesReached } from './reach';
import {
  incidentsTable,
  reviewsTable,
  threadsTable,
  type LastReview,
} from './records';
import { reviewDashboard } from './reviewDashboard';
import { HOLD } from './step';
import { Threads } from './Threads';
import type { Situation } from './troubles';

/** Further reviews wait for the next sweep, so that a flood of trouble does not delay scheduled runs. */
const MOST_A_PASS = 1200;

/** What the open incidents of a dashboard's upstreams account for. */
function coverOf(
  id: number,
  graph: DependencyGraph,
  reviews: Record<number, LastReview>,
): Situation['covered'] {
  const above = graph.above(id);
  const covering = above.filter(
    each => !each.cyclic && reviews[each.id]?.covering,
  );
  // An incident says nothing of an unflagged upstream that it does not read from.
  const isCovered = (cause: number): boolean =>
    covering.some(cover =>
      graph.above(cover.id).some(each => each.id === cause),
    );
  return {
    stale: covering.length > 0,
    staleForGood: above.some(
      each => !each.cyclic && reviews[each.id]?.holdsBack,
    ),
    upstream:
      covering.length > 0 &&
      above.every(each => !reviews[each.id]?.unflagged || isCovered(each.id)),
    maintenance:
      above.some(each => !each.cyclic && reviews[each.id]?.excusing) &&
      above.every(
        each => !reviews[each.id]?.unflagged || reviews[each.id].excusing,
      ),
  };
}

async function reviewBatch(
  locked: LockedStatuses<AlertContext>,
  ids: number[],
): Promise<void> {
  const { tx, now } = locked;
  // First, so that a request made during this review causes another.
  await clearReviewRequests(tx, ids);

  const dashboards = await getDashboards(tx, ids);
  const all = await incidentsTable.read(
    incidentsTable
      .where(tx, { dashboardId: ids })
      .where(query =>
        query.whereNull('closed_at').orWhere('closed_at', '>', now - HOLD),
      ),
  );
  const incidents = groupBy(all, 'dashboardId');
  const reached = await routesReached(
    tx,
    all.map(({ id }) => id),
  );
  const checks = groupBy(await getChecks(tx, ids), 'dashboardId');
  const failedRuns = keyBy(
    await getRuns(
      tx,
      ids.map(id => locked.get(id).failedRunId),
    ),
    'dashboardId',
  );

  const upstreamOf = await traceStoredTrouble(tx, ids, now);
  const reads = await traceStoredReads(tx, ids.map(locked.get));
  const upward = await loadGraph(tx, ids, 'above');
  const downward = await loadGraph(tx, ids, 'below');
  const reviews = keyBy(
    await reviewsTable.find(tx, {
      dashboardId: [...ids, ...upward.dependants.keys()],
    }),
    'dashboardId',
  );

  const projects = await findProjectRecords(tx, {
    name: uniq([...dashboards.values()].map(each => each.project)),
  });

  const threads = new Threads(locked);
  const downstream = new DownstreamThreads(locked, downward);
  const changed: LastReview[] = [];
  const mattering: number[] = [];
  // A request can outlive its dashboard.
  for (const id of ids.filter(each => dashboards.has(each))) {
    const last = reviews[id] ?? reviewsTable.create({ dashboardId: id });
    reviews[id] = await reviewDashboard({
      locked,
      threads,
      downstream,
      last,
      status: locked.get(id),
      reached,
      dashboard: dashboards.get(id)!,
      incidents: incidents[id] ?? [],
      checks: checks[id] ?? [],
      failedRun: failedRuns[id],
      upstream: upstreamOf(id),
      covered: coverOf(id, upward, reviews),
      quietSince: last.quietSince,
      reads: reads.get(id),
      findAffected: () =>
        findAffected(tx, affectedBy(locked.get(id), downward, now)),
      project: projects.find(each => each.name === dashboards.get(id)!.project),
    });
    if (!isEqual(reviews[id], last)) {
      changed.push(reviews[id]);
    }
    if (!isEqual({ ...reviews[id], quietSince: last.quietSince }, last)) {
      mattering.push(id);
    }
  }
  await threads.flush();
  await downstream.flush(all.filter(({ closedAt }) => closedAt === null));
  await reviewsTable.upsert(tx, changed, 'dashboardId');
  // Ordinary trouble starts no downstream review; otherwise each recovery would review the whole chain again.
  await requestReviews(tx, await dependantsOf(tx, mattering));
}

/** Upstream first, so that a dependant finds its cause's incident already open. */
async function findDueReviews(db: Knex, now: number): Promise<number[]> {
  const ids = union(
    await findDue(db, 'reviewAt', now),
    await findRequestedReviews(db),
  );
  const graph = await loadGraph(db, ids, 'above');
  return sortBy(ids, [id => graph.above(id).length, id => id]).slice(
    0,
    MOST_A_PASS,
  );
}

/** Opens, reminds of and closes the incidents that are due a look, and fills the outbox. */
export async function reviewIncidents(context: AlertContext): Promise<void> {
  // The second pass is for those downstream of what the first has changed.
  for (let pass = 0; pass < 2; pass++) {
    const due = await findDueReviews(context.db, context.clock());
    if (due.length === 0) {
      return;
    }
    await resumeWatching(context);
    await inBatches(
      context,
      due,
      id => `review the incidents of dashboard ${id}`,
      async (tx, ids) => {
        // Threads are shared between dashboards, so replicas take turns.
        await setMark(tx, 'last_review', context.clock());
        await reconcile(context, tx, ids, locked => reviewBatch(locked, ids));
      },
    );
  }
}

/** Deletes the messages that ended before `cutoff`. Incidents stay at least as long as the history of verdicts, for the reliability report. */
export async function pruneIncidents(
  db: Knex,
  cutoff: number,
  now: number,
): Promise<void> {
  await threadsTable.where(db).where('closed_at', '<', cutoff).delete();
  await incidentsTable
    .where(db)
    .where('closed_at', '<', Math.min(cutoff, keptSince(now)))
    .delete();
  await pruneNotices(db, cutoff);
}
