import type { Knex } from 'knex';
import { groupBy, keyBy, memoize, sortBy, uniq } from 'lodash';
import { getChecks } from '../../refresh/checks/CheckRecord';
import type { Context } from '../../platform/Context';
import { getDashboards } from '../../verdict/dashboards/DashboardRecord';
import { anyOf } from '../../platform/database/dialect';
import { inBatches } from '../../platform/database/inBatches';
import { setMark } from '../../platform/database/marks';
import type { Row } from '../../platform/database/Table';
import { resumeWatching } from '../../external/watch/resumeWatching';
import { getRuns } from '../../refresh/runs/RunRecord';
import { nudge } from '../../verdict/status/nudges';
import { reconcile, type LockedStatuses } from '../../verdict/status/reconcile';
import { getStatuses, type Status } from '../../verdict/status/Status';
import { isCause } from '../../verdict/upstream/assess';
import {
  dependantsOf,
  loadRelatives,
} from '../../verdict/upstream/dependencies';
import { incidentsTable } from './IncidentRecord';
import { routesReached } from './reach';
import { mattersDownstream, reviewDashboard } from './reviewDashboard';
import { HOLD } from './step';
import { Threads } from './Threads';

/** The rest wait for the next sweep, so that a flood of trouble holds up no slot for long. */
const MOST_A_PASS = 1200;

async function reviewBatch(
  locked: LockedStatuses,
  ids: number[],
): Promise<void> {
  const { tx, now } = locked;
  // Before anything is read: a nudge that comes later asks for another review.
  await tx('nudges')
    .where(anyOf(tx, 'dashboard_id', ids))
    .delete();

  const dashboards = await getDashboards(tx, ids);
  const incidentRows: Row[] = await tx('incidents')
    .where(anyOf(tx, 'dashboard_id', ids))
    .where(query =>
      query.whereNull('closed_at').orWhere('closed_at', '>', now - HOLD),
    );
  const all = incidentRows.map(incidentsTable.fromRow);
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

  const above = memoize(await loadRelatives(tx, ids, 'up'));
  const below = await loadRelatives(tx, ids, 'down');
  const others = await getStatuses(
    tx,
    uniq(ids.flatMap(id => above(id)).map(({ id }) => id)),
  );
  const statusOf = (id: number): Status =>
    dashboards.has(id) ? locked.get(id) : others.get(id)!;

  const threads = new Threads(locked);
  const changed: number[] = [];
  // A nudge can outlive its dashboard.
  for (const id of ids.filter(each => dashboards.has(each))) {
    const status = locked.get(id);
    const ancestors = above(id).map(relative => ({
      relative,
      upstream: statusOf(relative.id),
    }));
    await reviewDashboard({
      locked,
      threads,
      status,
      reached,
      dashboard: dashboards.get(id)!,
      incidents: incidents[id] ?? [],
      checks: checks[id] ?? [],
      failedRun: failedRuns[id],
      causes: ancestors.flatMap(({ upstream, relative }) =>
        isCause(upstream, relative, now) ? upstream : [],
      ),
      covered: ancestors.some(
        ({ upstream, relative }) => upstream.covering && !relative.cyclic,
      ),
      affects: () => below(id).length,
    });
    if (mattersDownstream(status, locked.get(id))) {
      changed.push(id);
    }
  }
  await threads.flush();
  await nudge(tx, await dependantsOf(tx, changed));
}

/** Upstream first, so that a dependant finds its cause's incident already open. */
async function findDue(db: Knex, now: number): Promise<number[]> {
  const due: number[] = await db('status')
    .where('review_at', '<=', now)
    .pluck('dashboard_id');
  const ids = uniq([
    ...due,
    ...(await db('nudges').distinct().pluck<number[]>('dashboard_id')),
  ]);
  const above = await loadRelatives(db, ids, 'up');
  return sortBy(ids, [id => above(id).length, id => id]).slice(0, MOST_A_PASS);
}

/** Opens, reminds of and closes the incidents that are due a look, and fills the outbox. */
export async function reviewIncidents(context: Context): Promise<void> {
  // The second pass is for those downstream of what the first has changed.
  for (let pass = 0; pass < 2; pass++) {
    const due = await findDue(context.db, context.clock());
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

/** Deletes the incidents and messages that are older than runs are kept. */
export async function pruneIncidents({
  db,
  clock,
  settings,
}: Context): Promise<void> {
  const cutoff = clock() - settings.keep.runs;
  await db('threads').where('closed_at', '<', cutoff).delete();
  await db('incidents').where('closed_at', '<', cutoff).delete();
  await db('deliveries')
    .whereNull('thread_id')
    .where('created_at', '<', cutoff)
    .delete();
}
