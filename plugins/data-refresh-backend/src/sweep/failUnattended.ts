import { uniq } from 'lodash';
import { failDueChecks } from '../refresh/checks/updateChecks';
import type { Context } from '../platform/Context';
import { closeRun } from '../refresh/runs/closeRun';
import { failureOf } from '../refresh/runs/failures';
import { getRunners, lastSeenFor } from '../refresh/runs/runners';
import { lockRuns } from '../refresh/runs/RunRecord';
import { reconcileAll } from '../verdict/status/reconcile';
import { MINUTE } from '../platform/time';

const PATIENCE = 15 * MINUTE;

/** Fails the queued runs of sources whose gateway has not been alive for a while. */
export async function failUnattended(context: Context): Promise<void> {
  const { db, clock, sources } = context;
  const remote = [...sources.values()].filter(source => !source.local);
  const runners = remote.length > 0 ? await getRunners(db) : [];
  const cutoff = clock() - PATIENCE;

  for (const source of remote) {
    const lastSeen = lastSeenFor(runners, source);
    if (lastSeen !== undefined && lastSeen > cutoff) {
      continue;
    }
    // One that has never started gets that long from when it is first needed.
    const queuedBefore = lastSeen === undefined ? cutoff : Infinity;
    const waiting: number[] = await db('runs')
      .where({ status: 'queued', source: source.name })
      .where('queued_at', '<=', Math.min(queuedBefore, clock()))
      .pluck('dashboard_id');

    await reconcileAll(
      context,
      uniq(waiting),
      'fail the run of',
      async (locked, ids) => {
        const runIds = ids
          .map(locked.get)
          .flatMap(status => [status.activeRunId, status.checkRunId]);
        for (const run of await lockRuns(locked.tx, runIds)) {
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
