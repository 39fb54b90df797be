import type { Failure } from 'backstage-plugin-data-refresh-common';
import { sumBy } from 'lodash';
import type { Context } from '../Context';
import { closeRun } from '../runs/closeRun';
import { withLease } from '../runs/leases';
import { requeueRun } from '../runs/requeueRun';
import type { RunProgress, RunRecord } from '../runs/RunRecord';
import { compareDatasets } from '../snapshots/compare';
import type { StoredDataset } from '../snapshots/Snapshot';
import type { SnapshotStore } from '../snapshots/SnapshotStore';

/** Where a job leaves its run. */
export type Ending =
  | { status: 'succeeded'; datasets: StoredDataset[] }
  | { status: 'failed'; failure: Failure }
  | { status: 'cancelled' }
  | { status: 'queued' };

/** Stores how a run ended. Its datasets are published together, or not at all. */
export async function finishRun(
  context: Context,
  snapshots: SnapshotStore,
  claimed: RunRecord,
  progress: RunProgress,
  ending: Ending,
): Promise<void> {
  const held = await withLease(context, claimed, async (ledger, stored) => {
    const run = { ...stored, ...progress };
    if (run.cancelRequested) {
      return closeRun(ledger, run, { status: 'cancelled' });
    }
    if (ending.status === 'queued') {
      return requeueRun(ledger, run);
    }
    if (ending.status !== 'succeeded') {
      return closeRun(ledger, run, ending);
    }

    const { tx, now } = ledger;
    const { dashboardId } = run;
    const { datasets } = ending;
    const served = await snapshots.ofRun(
      tx,
      ledger.get(dashboardId).servedRunId,
    );
    await snapshots.publish(
      tx,
      { dashboardId, runId: run.id, createdAt: now },
      datasets,
    );
    return closeRun(ledger, run, {
      status: 'succeeded',
      rows: sumBy(datasets, 'rows'),
      bytes: sumBy(datasets, 'bytes'),
      ...compareDatasets(datasets, served),
    });
  });

  if (!held) {
    context.logger.warn(
      `Run ${claimed.id} was closed as lost while this replica still worked on it, so its result is discarded`,
    );
  }
}
