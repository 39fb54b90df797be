import { assertError } from '@backstage/errors';
import type {
  Dataset,
  FailureClass,
} from 'backstage-plugin-data-refresh-common';
import type { Context } from '../Context';
import { getDatasets } from '../dashboards/versions';
import type { DatasetFile, Engine } from '../engine/Engine';
import { failureOf, type FailureFacts } from '../runs/failures';
import { renewLease } from '../runs/leases';
import type { RunRecord } from '../runs/RunRecord';
import type { Scratch } from '../scratch/Scratch';
import type { SnapshotStore } from '../snapshots/SnapshotStore';
import { finishRun, type Ending } from './finishRun';
import { ProgressTracker } from './ProgressTracker';

export interface JobTools {
  engine: Engine;
  scratch: Scratch;
  snapshots: SnapshotStore;
}

function missingKeys(datasets: Dataset[], files: DatasetFile[]): string[] {
  return datasets.flatMap(({ name, keys }) => {
    const columns = files.find(file => file.name === name)?.columns ?? [];
    return keys
      .filter(key => !columns.some(column => column.name === key))
      .map(key => `${name}.${key}`);
  });
}

/** One claimed run, from its launch until its outcome is stored. */
export class Job {
  private readonly controller = new AbortController();
  private readonly progress: ProgressTracker;
  private deadline = Infinity;
  private interruption?: Ending;

  constructor(
    private readonly context: Context,
    private readonly tools: JobTools,
    private readonly run: RunRecord,
  ) {
    this.progress = new ProgressTracker(context.clock, run.stages);
  }

  /** Never rejects: if the outcome cannot be stored, the lease lapses. */
  async execute(): Promise<void> {
    const { context, tools, run } = this;
    let ending: Ending;
    try {
      ending = await tools.scratch.use(directory => this.refresh(directory));
    } catch (error) {
      ending = this.interruption ?? this.crashed(error);
    }
    try {
      await finishRun(
        context,
        tools.snapshots,
        run,
        this.progress.current,
        ending,
      );
    } catch (error) {
      assertError(error);
      context.logger.error(`Could not finish run ${run.id}`, error);
    }
  }

  enforceTimeout(): void {
    if (this.context.clock() >= this.deadline) {
      const { dataset } = this.progress;
      this.interrupt(this.failed('connection_timeout', { dataset }));
    }
  }

  /** Renews the lease, and stops if the run was cancelled or given up as lost. */
  async renew(): Promise<void> {
    const lease = await renewLease(
      this.context,
      this.run,
      this.progress.current,
    );
    if (lease !== 'held') {
      this.interrupt({ status: 'cancelled' });
    }
  }

  /** Stops the work. The first reason given is how the run ends. */
  interrupt(ending: Ending): void {
    this.interruption ??= ending;
    this.controller.abort();
  }

  private async refresh(directory: string): Promise<Ending> {
    const { db, sources, settings } = this.context;
    const { run, progress } = this;
    const { signal } = this.controller;
    progress.enter('launching');

    // The config may have changed since the catalog was last read.
    const source = sources.get(run.source);
    if (!source) {
      return this.failed('connection_removed');
    }
    if (!source.allows(run.location)) {
      return { status: 'cancelled' };
    }

    const datasets = await getDatasets(db, run.dashboardId, run.version);
    const { timeout } = await db('dashboards')
      .where({ id: run.dashboardId })
      .first<{ timeout: string | null }>('timeout');
    const timeoutMs = Math.min(Number(timeout ?? Infinity), settings.timeout);
    this.deadline = run.startedAt! + timeoutMs;
    progress.expect(datasets.map(({ name }) => name));

    const result = await this.tools.engine.refresh({
      source,
      datasets: datasets.map(({ name, sql }) => ({ name, sql })),
      directory,
      timeoutMs,
      signal,
      onProgress: report => progress.report(report),
    });
    if (!result.ok) {
      return this.failed(result.failure.class, result.failure);
    }

    progress.enter('checking');
    const missing = missingKeys(datasets, result.datasets);
    if (missing.length > 0) {
      return this.failed('keys_missing', { missingKeys: missing });
    }

    progress.enter('publishing');
    const stored = await this.tools.snapshots.store(result.datasets, signal);
    return { status: 'succeeded', datasets: stored };
  }

  private failed(
    kind: FailureClass,
    facts?: Omit<FailureFacts, 'source'>,
  ): Ending {
    const failure = failureOf(kind, { ...facts, source: this.run.source });
    return { status: 'failed', failure };
  }

  private crashed(error: unknown): Ending {
    assertError(error);
    this.context.logger.error(`Run ${this.run.id} failed in the portal`, error);
    return this.failed('internal_error');
  }
}
