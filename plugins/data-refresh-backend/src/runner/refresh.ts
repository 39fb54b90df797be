import type { Dataset } from 'backstage-plugin-data-refresh-common';
import { getChecks, goesWithRuns, queueOf } from '../checks/CheckRecord';
import { isBad } from '../checks/checkState';
import { judgeChecks } from '../checks/judgeChecks';
import { getDatasets } from '../dashboards/versions';
import type {
  DatasetFile,
  RefreshFailure,
  RefreshResult,
} from '../engine/Engine';
import { unchangedSince } from '../snapshots/compare';
import { originOf, type QueriedSource } from '../sources/Source';
import { getStatuses } from '../status/Status';
import { findCauses } from '../upstream/assess';
import { failed, type Ending, type Work } from './Work';

function missingKeys(datasets: Dataset[], files: DatasetFile[]): string[] {
  return datasets.flatMap(({ name, keys }) => {
    const columns = files.find(file => file.name === name)?.columns ?? [];
    return keys
      .filter(key => !columns.some(column => column.name === key))
      .map(key => `${name}.${key}`);
  });
}

async function isUpstreamBroken({ db, clock, run }: Work): Promise<boolean> {
  const [causes] = await findCauses(db, [run.dashboardId], clock());
  return causes.length > 0;
}

async function read(
  work: Work,
  source: QueriedSource,
  datasets: Dataset[],
): Promise<RefreshResult> {
  const { progress, directory, timedOut, stopped } = work;
  progress.expect(datasets.map(({ name }) => name));
  if (datasets.length === 0) {
    return { ok: true, datasets: [] };
  }
  return work.engine.refresh({
    source,
    datasets: datasets.map(({ name, sql }) => ({ name, sql })),
    directory,
    timeoutMs: work.deadline - work.clock(),
    signal: AbortSignal.any([timedOut, stopped]),
    onProgress: report => progress.report(report),
  });
}

/** Reads a run's datasets, checks them and stores them, ready to be published. */
export async function refresh(work: Work): Promise<Ending> {
  const { db, sources, snapshots, run, progress } = work;
  // The config may have changed since the catalog was last read.
  const source = sources.get(run.source);
  if (source?.kind !== 'queried' || !source.allows(run.location)) {
    return failed(run, 'connection_removed');
  }

  const datasets = await getDatasets(db, run.dashboardId, run.version);
  const brokenBefore = await isUpstreamBroken(work);
  const result = await read(work, source, datasets);
  if (!result.ok) {
    return failed(run, result.failure.class, result.failure);
  }
  const readWhileBroken = brokenBefore || (await isUpstreamBroken(work));

  progress.enter('checking');
  const missing = missingKeys(datasets, result.datasets);
  if (missing.length > 0) {
    return failed(run, 'keys_missing', { missingKeys: missing });
  }

  const status = (await getStatuses(db, [run.dashboardId])).get(
    run.dashboardId,
  )!;
  const served = await snapshots.ofRun(db, status.servedRunId);
  const files = result.datasets.map(file => ({
    ...file,
    changedAt: unchangedSince(
      file,
      served.find(({ dataset }) => dataset === file.name),
      work.clock(),
    ),
  }));

  const unreachable = new Map<string, RefreshFailure>();
  const checks = await judgeChecks(
    {
      ...work,
      data: {
        ...originOf(sources, run.source),
        location: run.location,
        datasets: files,
        outdated: run.version !== status.version,
      },
      onUnreachable: (name, failure) => unreachable.set(name, failure),
    },
    (await getChecks(db, [run.dashboardId])).filter(
      // One that belongs to another runner is queued there when this run ends.
      check =>
        goesWithRuns(check) &&
        (check.definition.blocking || sources.get(queueOf(check))?.local),
    ),
  );

  // A run that only checks has done nothing if it could not reach its source.
  const outage = files.length === 0 && unreachable.get(run.source);
  if (outage) {
    return { ...failed(run, outage.class, { detail: outage.detail }), checks };
  }
  // One that cannot be judged on this data yet blocks too, unless it lacks only a past.
  const blocking = checks.filter(
    ({ check, result: { state } }) =>
      check.definition.blocking &&
      (isBad(state) ||
        (state === 'pending' && check.definition.rule.kind !== 'volume')),
  );
  if (blocking.length > 0 && !run.waived) {
    const names = blocking.map(({ check }) => check.name);
    return { ...failed(run, 'check_blocked', { checks: names }), checks };
  }

  progress.enter('publishing');
  const stored = await snapshots.store(files, work.stopped);
  return { status: 'succeeded', datasets: stored, checks, readWhileBroken };
}
