import { setTimeout as sleep } from 'node:timers/promises';
import { assertError } from '@backstage/errors';
import { SECOND } from '../../platform/time';
import { detailOfOurs } from '../../query/engine/toDetail';
import { LEASE_DURATION, type Holding } from '../runs/leases';
import type { RunRecord } from '../runs/RunRecord';
import type { SourceContext } from '../SourceContext';
import type { JobQueries } from './JobQueries';
import { ProgressTracker } from './ProgressTracker';
import { recheck } from './recheck';
import { refresh } from './refresh';
import { failed, type JobResult, type JobTools } from './Work';

const RETRY_EVERY = SECOND;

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
    private readonly run: RunRecord,
  ) {
    this.progress = new ProgressTracker(context.clock, run.stages);
  }

  get holding(): Holding {
    return { run: this.run, progress: this.progress.current };
  }

  /** Never rejects: if the outcome cannot be stored, the lease lapses. */
  async execute(): Promise<void> {
    const result = await this.work().catch(error => this.resultOf(error));
    for (let tries = 1; ; tries++) {
      try {
        return await this.queries.finish({ ...this.holding, result });
      } catch (error) {
        assertError(error);
        // A restart of the database must not turn finished work into a failure.
        if (tries * RETRY_EVERY >= LEASE_DURATION || this.stop.signal.aborted) {
          return this.context.logger.error(
            `Could not finish run ${this.run.id}`,
            error,
          );
        }
        await sleep(RETRY_EVERY);
      }
    }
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
    if (this.timeout.signal.aborted) {
      return failed(run, 'connection_timeout', { dataset: progress.dataset });
    }
    assertError(error);
    this.context.logger.error(`Run ${run.id} failed in the portal`, error);
    return failed(run, 'internal_error', {
      detail: detailOfOurs(error.message),
    });
  }
}
