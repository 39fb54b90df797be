import { sumBy } from 'lodash';
import { failDueChecks, recordResults } from '../checks/updateChecks';
import type { Context } from '../Context';
import { closeRun } from '../runs/closeRun';
import { withLease } from '../runs/leases';
import { requeueRun } from '../runs/requeueRun';
import type { RunProgress, RunRecord } from '../runs/RunRecord';
import { compareDatasets } from '../snapshots/compare';
import type { SnapshotStore } from '../snapshots/SnapshotStore';
import { originOf } from '../sources/Source';
import type { Ledger } from '../status/reconcile';
import { findFollowers, updateFollowers } from '../upstream/followers';
import type { Ending } from './Work';

async function publish(
  ledger: Ledger,
  snapshots: SnapshotStore,
  run: RunRecord,
  {
    datasets,
    checks,
    readWhileBroken,
  }: Extract<Ending, { status: 'succeeded' }>,
): Promise<void> {
  const { tx, now } = ledger;
  const { dashboardId } = run;
  await recordResults(ledger, dashboardId, checks, 'published');
  if (datasets.length === 0) {
    return closeRun(ledger, run, { status: 'succeeded', readWhileBroken });
  }

  const served = await snapshots.ofRun(tx, ledger.get(dashboardId).servedRunId);
  await snapshots.publish(
    tx,
    { dashboardId, runId: run.id, createdAt: now },
    datasets,
  );
  return closeRun(ledger, run, {
    status: 'succeeded',
    readWhileBroken,
    rows: sumBy(datasets, 'rows'),
    bytes: sumBy(datasets, 'bytes'),
    ...compareDatasets(datasets, served),
  });
}

/** Stores how a run ended. Its datasets and check results take effect together, or not at all. */
export async function finishRun(
  context: Context,
  snapshots: SnapshotStore,
  claimed: RunRecord,
  progress: RunProgress,
  ending: Ending,
): Promise<void> {
  const { dashboardId } = claimed;
  const followers =
    ending.status === 'succeeded'
      ? await findFollowers(context.db, dashboardId)
      : [];

  const held = await withLease(
    context,
    claimed,
    followers,
    async (ledger, stored) => {
      const run = {
        ...stored,
        ...progress,
        ...originOf(context.sources, stored.source),
      };
      if (run.cancelRequested || ending.status === 'cancelled') {
        await closeRun(ledger, run, { status: 'cancelled' });
      } else if (ending.status === 'queued') {
        await requeueRun(ledger, run);
      } else if (ending.status === 'checked') {
        await recordResults(ledger, dashboardId, ending.checks, 'served');
        await closeRun(ledger, run, { status: 'succeeded' });
      } else if (ending.status === 'succeeded') {
        await publish(ledger, snapshots, run, ending);
        await updateFollowers(ledger, followers, dashboardId);
      } else {
        if (run.purpose === 'check') {
          await failDueChecks(ledger, run, ending.failure);
        } else if (ending.checks) {
          await recordResults(
            ledger,
            dashboardId,
            ending.checks,
            'unpublished',
          );
        }
        await closeRun(ledger, run, {
          status: 'failed',
          failure: ending.failure,
        });
      }
    },
  );

  if (!held) {
    context.logger.warn(
      `Run ${claimed.id} was closed as lost while this replica still worked on it, so its result is discarded`,
    );
  }
}
