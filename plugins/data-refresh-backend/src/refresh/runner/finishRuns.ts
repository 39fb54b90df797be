import { groupBy, keyBy, sumBy } from 'lodash';
import {
  failDueChecks,
  recordFindings,
  type Findings,
} from '../checks/updateChecks';
import type { Context } from '../../platform/Context';
import { inBatches } from '../../platform/database/inBatches';
import { closeRuns, type Closing } from '../runs/closeRun';
import type { Holding } from '../runs/leases';
import { requeueRun } from '../runs/requeueRun';
import { lockRuns, type RunRecord } from '../runs/RunRecord';
import { compareDatasets } from '../snapshots/compare';
import type { SnapshotStore } from '../snapshots/SnapshotStore';
import { originOf } from '../../query/sources/Source';
import { reconcile, type Ledger } from '../../verdict/status/reconcile';
import {
  findFollowers,
  updateFollowers,
} from '../../verdict/upstream/followers';
import type { Ending } from './Work';

export interface Finish extends Holding {
  ending: Ending;
}

interface Ended<TEnding = Ending> {
  run: RunRecord;
  ending: TEnding;
}

type Success = Ended<Extract<Ending, { status: 'succeeded' }>>;

/** Locks the runs as they are now. One whose lease has been taken away is left out. */
async function stillHeld(
  { context, tx }: Ledger,
  finishes: Finish[],
): Promise<Ended[]> {
  const ids = finishes.map(({ run }) => run.id);
  const locked = keyBy(await lockRuns(tx, ids), 'id');
  return finishes.flatMap(({ run: { id, lease }, progress, ending }) => {
    const stored = locked[id];
    if (stored?.lease !== lease) {
      context.logger.warn(
        `Run ${id} has been closed while this replica still worked on it, so its result is discarded`,
      );
      return [];
    }
    return {
      run: {
        ...stored,
        ...progress,
        ...originOf(context.sources, stored.source),
      },
      ending: stored.cancelRequested ? { status: 'cancelled' } : ending,
    };
  });
}

async function publish(
  { tx, now, get }: Ledger,
  snapshots: SnapshotStore,
  successes: Success[],
): Promise<Closing[]> {
  const withData = successes.filter(({ ending }) => ending.datasets.length > 0);
  const served = groupBy(
    await snapshots.ofRuns(
      tx,
      withData.map(({ run }) => get(run.dashboardId).servedRunId),
    ),
    'dashboardId',
  );
  await snapshots.publish(
    tx,
    withData.flatMap(({ run: { id: runId, dashboardId }, ending }) =>
      ending.datasets.map(each => ({
        ...each,
        dashboardId,
        runId,
        createdAt: now,
      })),
    ),
  );
  return successes.map(({ run, ending: { datasets, readWhileBroken } }) => ({
    run,
    outcome: {
      status: 'succeeded',
      readWhileBroken,
      ...(datasets.length > 0 && {
        rows: sumBy(datasets, 'rows'),
        bytes: sumBy(datasets, 'bytes'),
        ...compareDatasets(datasets, served[run.dashboardId] ?? []),
      }),
    },
  }));
}

async function store(
  ledger: Ledger,
  snapshots: SnapshotStore,
  ended: Ended[],
): Promise<Success[]> {
  const findings: Findings[] = [];
  const closings: Closing[] = [];
  const successes: Success[] = [];

  for (const { run, ending } of ended) {
    const { dashboardId } = run;
    if (ending.status === 'queued') {
      await requeueRun(ledger, run);
    } else if (ending.status === 'cancelled') {
      closings.push({ run, outcome: ending });
    } else if (ending.status === 'checked') {
      findings.push({ dashboardId, results: ending.checks, fate: 'served' });
      closings.push({ run, outcome: { status: 'succeeded' } });
    } else if (ending.status === 'succeeded') {
      findings.push({ dashboardId, results: ending.checks, fate: 'published' });
      successes.push({ run, ending });
    } else {
      const { checks: results, ...outcome } = ending;
      if (run.purpose === 'check') {
        await failDueChecks(ledger, run, ending.failure);
      } else if (results) {
        findings.push({ dashboardId, results, fate: 'unpublished' });
      }
      closings.push({ run, outcome });
    }
  }

  await recordFindings(ledger, findings);
  closings.push(...(await publish(ledger, snapshots, successes)));
  await closeRuns(ledger, closings);
  return successes;
}

/** Stores how runs ended. A run's datasets and check results take effect together, or not at all. */
export async function finishRuns(
  context: Context,
  snapshots: SnapshotStore,
  finishes: Finish[],
): Promise<void> {
  await inBatches(
    context,
    finishes,
    ({ run }) => `finish run ${run.id}`,
    async (tx, batch) => {
      const ids = batch.map(({ run }) => run.dashboardId);
      const succeeded = batch.flatMap(({ run, ending }) =>
        ending.status === 'succeeded' ? run.dashboardId : [],
      );
      const followers = await findFollowers(tx, ...succeeded);
      await reconcile(context, tx, [...ids, ...followers], async ledger => {
        const good = await store(
          ledger,
          snapshots,
          await stillHeld(ledger, batch),
        );
        if (good.length > 0) {
          const refreshed = good.map(({ run }) => run.dashboardId);
          await updateFollowers(ledger, followers, ...refreshed);
        }
      });
    },
  );
}
