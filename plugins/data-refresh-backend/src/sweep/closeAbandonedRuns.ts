import { map, uniq } from 'lodash';
import type { Context } from '../platform/Context';
import { hasCome, MINUTE } from '../platform/time';
import { failDueChecks } from '../refresh/checks/updateChecks';
import { closeRun } from '../refresh/runs/closeRun';
import { failureOf } from '../refresh/runs/failures';
import { findOverdueRuns, findRuns } from '../refresh/runs/findRuns';
import { getRunners, lastSeenFor } from '../refresh/runs/runners';
import { lockActiveRuns } from '../refresh/runs/RunRecord';
import type { SourceContext } from '../refresh/SourceContext';
import { reconcileAll } from '../verdict/status/reconcile';

/** Closes the runs whose holders have stopped renewing their leases. */
export async function closeLostRuns(context: Context): Promise<void> {
  const now = context.clock();
  const lapsed = await findOverdueRuns(context.db, ['queried'], now);

  await reconcileAll(
    context,
    uniq(map(lapsed, 'dashboardId')),
    'close the lost run of',
    async (locked, ids) => {
      for (const run of await lockActiveRuns(locked, ids)) {
        // The lease may have been renewed since the run was found.
        if (run.kind === 'queried' && hasCome(run.leaseExpiresAt, now)) {
          await closeRun(
            locked,
            run,
            run.cancelRequested
              ? { status: 'cancelled' }
              : { status: 'failed', failure: failureOf('lost', run) },
          );
        }
      }
    },
  );
}

const GATEWAY_SILENCE = 15 * MINUTE;

/** Fails the queued runs of sources whose gateway has not been alive for a while. */
export async function failUnattended(context: SourceContext): Promise<void> {
  const { db, clock, sources } = context;
  const remote = [...sources.values()].filter(source => !source.local);
  const runners = remote.length > 0 ? await getRunners(db) : [];
  const cutoff = clock() - GATEWAY_SILENCE;

  for (const source of remote) {
    const lastSeen = lastSeenFor(runners, source);
    if (lastSeen !== undefined && lastSeen > cutoff) {
      continue;
    }
    // A gateway that has never started gets the same time from when a run is queued.
    const queuedBefore = lastSeen === undefined ? cutoff : Infinity;
    const queued = await findRuns(
      db,
      { status: 'queued', source: source.name },
      'dashboardId',
      'queuedAt',
    );
    const waiting = queued.filter(run => run.queuedAt <= queuedBefore);

    await reconcileAll(
      context,
      uniq(map(waiting, 'dashboardId')),
      'fail the run of',
      async (locked, ids) => {
        for (const run of await lockActiveRuns(locked, ids)) {
          if (
            run.status === 'queued' &&
            run.source === source.name &&
            run.queuedAt <= queuedBefore
          ) {
            const failure = failureOf('runner_unavailable', run);
            if (run.purpose === 'check') {
              await failDueChecks(locked, run, failure);
            }
            await closeRun(locked, run, { status: 'failed', failure });
          }
        }
      },
    );
  }
}
