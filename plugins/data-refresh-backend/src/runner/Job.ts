import { assertError } from '@backstage/errors';
import type { Context } from '../Context';
import { renewLease } from '../runs/leases';
import type { RunRecord } from '../runs/RunRecord';
import { finishRun } from './finishRun';
import { ProgressTracker } from './ProgressTracker';
import { recheck } from './recheck';
import { refresh } from './refresh';
import { failed, type Ending, type JobTools } from './Work';

/** One claimed run, from its launch until its outcome is stored. */
export class Job {
  private readonly stop = new AbortController();
  private readonly timeout = new AbortController();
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
    const { context, tools, run, progress } = this;
    const ending = await tools.scratch
      .use(directory => this.work(directory))
      .catch(error => this.endingOf(error));
    try {
      await finishRun(context, tools.snapshots, run, progress.current, ending);
    } catch (error) {
      assertError(error);
      context.logger.error(`Could not finish run ${run.id}`, error);
    }
  }

  enforceTimeout(): void {
    if (this.context.clock() >= this.deadline) {
      this.timeout.abort();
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
    this.stop.abort();
  }

  private async work(directory: string): Promise<Ending> {
    const { context, tools, run, progress } = this;
    progress.enter('launching');
    const { timeout } = await context
      .db('dashboards')
      .where({ id: run.dashboardId })
      .first<{ timeout: string | null }>('timeout');
    this.deadline =
      run.startedAt! +
      Math.min(Number(timeout ?? Infinity), context.settings.timeout);

    return (run.purpose === 'check' ? recheck : refresh)({
      ...context,
      ...tools,
      run,
      progress,
      directory,
      deadline: this.deadline,
      timedOut: this.timeout.signal,
      stopped: this.stop.signal,
    });
  }

  private endingOf(error: unknown): Ending {
    const { run, progress } = this;
    if (this.interruption) {
      return this.interruption;
    }
    if (this.timeout.signal.aborted) {
      return failed(run, 'connection_timeout', { dataset: progress.dataset });
    }
    assertError(error);
    this.context.logger.error(`Run ${run.id} failed in the portal`, error);
    return failed(run, 'internal_error');
  }
}
