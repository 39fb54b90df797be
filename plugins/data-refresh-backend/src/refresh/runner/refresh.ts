import { writeFile } from 'node:fs/promises';
import type { Dataset } from 'backstage-plugin-data-refresh-common/internal';
import { dayOf } from '../../platform/time';
import type { DatasetFile, RefreshFailure } from '../../query/engine/Engine';
import { originOf, type QueriedSource } from '../../query/sources/Source';
import { goesWithRuns, needsHistory, queueOf } from '../checks/CheckRecord';
import { isBad } from '../checks/checkState';
import { judgeChecks } from '../checks/judgeChecks';
import { monitorDatasets } from '../monitors/monitorDatasets';
import { holdersOf } from '../monitors/recordMonitors';
import { keepReadings } from '../readings/keptReadings';
import { unchangedSince } from '../snapshots/compare';
import { failed, type JobResult, type Work } from './Work';

function missingKeys(datasets: Dataset[], files: DatasetFile[]): string[] {
  return datasets.flatMap(({ name, keys }) => {
    const columns = files.find(file => file.name === name)?.columns ?? [];
    return keys
      .filter(key => !columns.some(column => column.name === key))
      .map(key => `${name}.${key}`);
  });
}

/** Checks the files that a run has read and stores them, ready to be published. */
async function checkAndStore(
  work: Work,
  source: QueriedSource,
  read: DatasetFile[],
): Promise<JobResult> {
  const { context, tools, timeLimit, run, instructions, progress } = work;
  const { sources, clock } = context;
  progress.enter('checking');
  const missing = missingKeys(instructions.datasets, read);
  if (missing.length > 0) {
    return failed(run, 'keys_missing', { missingKeys: missing });
  }

  const currentState = await work.currentState();
  const files = read.map(({ measurement: _, ...file }) => ({
    ...file,
    changedAt: unchangedSince(
      file,
      currentState.served.find(({ dataset }) => dataset === file.name),
      clock(),
    ),
  }));

  // Checks read the data from disk.
  for (const { path, content } of currentState.checks.length > 0 ? files : []) {
    if (content) {
      await writeFile(path, content, 'base64');
    }
  }
  const unreachable = new Map<string, RefreshFailure>();
  const checks = await judgeChecks(
    {
      context,
      tools,
      timeLimit,
      entityRef: instructions.entityRef,
      onCost: cost => progress.addCost(cost),
      data: {
        ...originOf(sources, run.source),
        location: run.location,
        datasets: files,
        outdated: run.version !== currentState.version,
      },
      onUnreachable: (name, failure) => unreachable.set(name, failure),
    },
    currentState.checks.filter(
      // A check that belongs to another runner is queued there when this run ends.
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
  // A pending check blocks too, unless it only lacks history.
  const blocking = checks.filter(
    ({ check, result: { state } }) =>
      check.definition.blocking &&
      (isBad(state) || (state === 'pending' && !needsHistory(check))),
  );
  const monitors = monitorDatasets(context, {
    source,
    location: run.location,
    datasets: instructions.datasets,
    files: instructions.monitored ? read : [],
    learned: currentState.learned,
    served:
      currentState.servedVersion === run.version ? currentState.served : [],
  });
  const names = [
    ...blocking.map(({ check }) => check.name),
    ...holdersOf(monitors),
  ];
  if (names.length > 0 && !run.waived) {
    return {
      ...failed(run, 'check_blocked', { checks: names }),
      checks,
      monitors,
    };
  }

  progress.enter('publishing');
  return {
    status: 'succeeded',
    datasets: await tools.snapshots.store(files, timeLimit.stopped),
    checks,
    monitors,
    upstreamInTrouble: instructions.upstreamInTrouble,
  };
}

/** Reads a run's datasets, checks them and stores them. */
export async function refresh(work: Work): Promise<JobResult> {
  const { context, tools, run, progress } = work;
  const { deadline, timedOut, stopped } = work.timeLimit;
  // The config may have changed since the catalog was last read.
  const source = context.sources.get(run.source);
  if (source?.kind !== 'queried' || !source.allows(run.location)) {
    return failed(run, 'connection_removed');
  }
  const { datasets } = work.instructions;
  if (datasets.length === 0) {
    return checkAndStore(work, source, []);
  }

  const today = dayOf(context.clock(), source.timezone);
  progress.expect(datasets.map(({ name }) => name));
  return tools.scratch.use(
    async directory => {
      const result = await tools.engine.refresh({
        source,
        datasets: datasets.map(({ name, sql }) => ({ name, sql })),
        directory,
        entityRef: work.instructions.entityRef,
        measure: work.instructions.monitored ? { today } : undefined,
        inlineBytes: tools.snapshots.inlineBytes,
        timeoutMs: deadline - context.clock(),
        signal: AbortSignal.any([timedOut, stopped]),
        onProgress: report => progress.report(report),
      });
      if (!result.ok) {
        return failed(run, result.failure.class, result.failure);
      }
      const outcome = await checkAndStore(work, source, result.datasets);
      if (outcome.status === 'succeeded') {
        await keepReadings(context.db, { source, directory });
      }
      return outcome;
    },
    ({ status }) => status === 'succeeded',
  );
}
