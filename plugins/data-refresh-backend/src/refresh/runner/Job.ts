import { assertError } from '@backstage/errors';
import { keepTrying } from '../../platform/database/keepTrying';
import { isDatabaseFull } from '../../platform/database/space';
import { SCRATCH_IS_FULL } from '../../query/engine/toDetail';
import type { Holding } from '../runs/leases';
import type { RunRecord } from '../runs/RunRecord';
import { StorageError } from '../snapshots/ObjectStorage';
import type { SourceContext } from '../SourceContext';
import type { JobQueries } from './JobQueries';
import { ProgressTracker } from './ProgressTracker';
import { recheck } from './recheck';
import { refresh } from './refresh';
import { failed, type JobResult, type JobTools } from './Work';

/** One claimed run, from its launch until its outcome is stored. */
export class Job {
  private readonly stop = new AbortController();
  private readonly timeout = new AbortController();
  private readonly progress: ProgressTracker;
  private deadline = Infinity;
  private interruption?: JobResult;

  constructor(
    private readonly context: SourceContext,
    private readonly tools: JobTools,
    private readonly queries: JobQueries,
    readonly run: RunRecord,
  ) {
    this.progress = new ProgressTracker(context.clock, run.stages, run.cost);
  }

  get holding(): Holding {
    return { run: this.run, progress: this.progress.current };
  }

  /** Never rejects: if the outcome cannot be stored, the lease lapses. */
  async execute(): Promise<void> {
    const result = await this.work().catch(error => this.resultOf(error));
    // A restart of the database must not turn finished work into a failure.
    await keepTrying(
      this.context,
      `finish run ${this.run.id}`,
      this.stop.signal,
      () => this.queries.finish({ ...this.holding, result }),
    );
  }

  enforceTimeout(): void {
    if (this.context.clock() >= this.deadline) {
      this.timeout.abort();
    }
  }

  /** Stops the work. The first reason given is how the run ends. */
  interrupt(result: JobResult): void {
    this.interruption ??= result;
    this.stop.abort();
  }

  private async work(): Promise<JobResult> {
    const { context, tools, queries, run, progress } = this;
    progress.enter('launching');
    const instructions = await queries.instructions(run);
    if (!instructions) {
      return { status: 'cancelled' };
    }
    this.deadline = run.startedAt! + instructions.timeout;

    return (run.purpose === 'check' ? recheck : refresh)({
      context,
      tools,
      queries,
      run,
      instructions,
      progress,
      timeLimit: {
        deadline: this.deadline,
        timedOut: this.timeout.signal,
        stopped: this.stop.signal,
      },
    });
  }

  private resultOf(error: unknown): JobResult {
    const { run, progress } = this;
    if (this.interruption) {
      return this.interruption;
    }
    if (isDatabaseFull(error)) {
      this.context.logger.error(`The database has no room for run ${run.id}`);
      return failed(run, 'disk_full', {
        detail: "It is the disk of the plugin's database (backend.database).",
      });
    }
    if (error instanceof StorageError) {
      return failed(run, 'internal_error', { detail: error.message });
    }
    if (this.timeout.signal.aborted) {
      const connecting = progress.current.stages.at(-1)?.stage === 'connecting';
      return failed(run, connecting ? 'connection_timeout' : 'run_timeout', {
        dataset: progress.dataset,
      });
    }
    assertError(error);
    this.context.logger.error(`Run ${run.id} failed in the portal`, error);
    return error.code === 'ENOSPC'
      ? failed(run, 'disk_full', { detail: SCRATCH_IS_FULL })
      : failed(run, 'internal_error');
  }
}
