import { groupBy, keyBy, sumBy } from 'lodash';
import { inBatches } from '../../platform/database/inBatches';
import { originOf } from '../../query/sources/Source';
import { reconcile, type LockedStatuses } from '../../verdict/status/reconcile';
import {
  findFollowers,
  updateFollowers,
} from '../../verdict/upstream/followers';
import { traceStoredTrouble } from '../../verdict/upstream/traceTrouble';
import {
  failDueChecks,
  recordFindings,
  type Findings,
} from '../checks/updateChecks';
import { recordMonitors, type MonitoredRun } from '../monitors/recordMonitors';
import { tablesRead } from '../monitors/tables/tablesRead';
import { closeRuns, type Closing } from '../runs/closeRun';
import type { Holding } from '../runs/leases';
import { requeueRun } from '../runs/redirectRun';
import { lockRuns, type RunRecord } from '../runs/RunRecord';
import { compareDatasets } from '../snapshots/compare';
import { getSnapshots } from '../snapshots/Snapshot';
import type { SnapshotStore } from '../snapshots/SnapshotStore';
import type { SourceContext } from '../SourceContext';
import type { JobResult } from './Work';

export interface Finish extends Holding {
  result: JobResult;
}

interface Ended<TResult = JobResult> {
  run: RunRecord;
  result: TResult;
}

type Success = Ended<Extract<JobResult, { status: 'succeeded' }>>;

/** Locks the runs as they are now. A run whose lease has been taken away is left out. */
async function stillHeld(
  { context, tx }: LockedStatuses<SourceContext>,
  finishes: Finish[],
): Promise<Ended[]> {
  const ids = finishes.map(({ run }) => run.id);
  const current = keyBy(await lockRuns(tx, ids), 'id');
  return finishes.flatMap(({ run: { id, lease }, progress, result }) => {
    const stored = current[id];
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
      result: stored.cancelRequested ? { status: 'cancelled' } : result,
    };
  });
}

async function publish(
  { tx, now, get }: LockedStatuses,
  snapshots: SnapshotStore,
  successes: Success[],
): Promise<Closing[]> {
  const withData = successes.filter(({ result }) => result.datasets.length > 0);
  const served = groupBy(
    await getSnapshots(
      tx,
      withData.map(({ run }) => get(run.dashboardId).servedRunId),
    ),
    'dashboardId',
  );
  await snapshots.publish(
    tx,
    withData.flatMap(({ run: { id: runId, dashboardId }, result }) =>
      result.datasets.map(each => ({
        ...each,
        dashboardId,
        runId,
        createdAt: now,
      })),
    ),
  );
  const upstreamOf = await traceStoredTrouble(
    tx,
    successes.map(({ run }) => run.dashboardId),
    now,
  );
  return successes.map(({ run, result: { datasets, upstreamInTrouble } }) => ({
    run,
    end: {
      status: 'succeeded',
      upstreamInTrouble:
        upstreamInTrouble || upstreamOf(run.dashboardId) !== 'healthy',
      ...(datasets.length > 0 && {
        rows: sumBy(datasets, 'rows'),
        bytes: sumBy(datasets, 'bytes'),
        ...compareDatasets(datasets, served[run.dashboardId] ?? []),
      }),
    },
  }));
}

async function store(
  locked: LockedStatuses<SourceContext>,
  snapshots: SnapshotStore,
  ended: Ended[],
): Promise<Success[]> {
  const findings: Findings[] = [];
  const monitored: MonitoredRun[] = [];
  const closings: Closing[] = [];
  const successes: Success[] = [];

  for (const { run, result } of ended) {
    const { dashboardId } = run;
    if (result.status === 'queued') {
      await requeueRun(locked, run);
    } else if (result.status === 'cancelled') {
      closings.push({ run, end: result });
    } else if (result.status === 'checked') {
      findings.push({ dashboardId, results: result.checks, fate: 'served' });
      closings.push({ run, end: { status: 'succeeded' } });
    } else if (result.status === 'succeeded') {
      findings.push({ dashboardId, results: result.checks, fate: 'published' });
      monitored.push({
        dashboardId,
        published: true,
        subjects: result.monitors,
        datasets: result.datasets.map(({ dataset }) => dataset),
      });
      successes.push({ run, result });
    } else {
      const { checks: results, monitors: subjects = [], ...end } = result;
      monitored.push({ dashboardId, published: false, subjects });
      if (run.purpose === 'check') {
        await failDueChecks(locked, run, result.failure);
      } else if (results) {
        findings.push({ dashboardId, results, fate: 'unpublished' });
      }
      closings.push({ run, end });
    }
  }

  monitored.push(...(await tablesRead(locked.tx, findings)));
  await recordFindings(locked, findings);
  await recordMonitors(locked, monitored);
  closings.push(...(await publish(locked, snapshots, successes)));
  await closeRuns(locked, closings);
  return successes;
}

/** Stores how runs ended. A run's datasets and check results take effect together, or not at all. */
export async function finishRuns(
  context: SourceContext,
  snapshots: SnapshotStore,
  finishes: Finish[],
): Promise<void> {
  await inBatches(
    context,
    finishes,
    ({ run }) => `finish run ${run.id}`,
    async (tx, batch) => {
      const ids = batch.map(({ run }) => run.dashboardId);
      const succeeded = batch.flatMap(({ run, result }) =>
        result.status === 'succeeded' ? run.dashboardId : [],
      );
      const followers = await findFollowers(tx, succeeded);
      await reconcile(context, tx, [...ids, ...followers], async locked => {
        const good = await store(
          locked,
          snapshots,
          await stillHeld(locked, batch),
        );
        if (good.length > 0) {
          const refreshed = good.map(({ run }) => run.dashboardId);
          await updateFollowers(locked, followers, refreshed);
        }
      });
    },
  );
}
