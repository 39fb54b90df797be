import { assertError } from '@backstage/errors';
import { keepTrying } from '../../platform/database/keepTrying';
import { isDatabaseFull } from '../../platform/database/space';
import { SECOND, Wait } from '../../platform/time';
import { SCRATCH_IS_FULL } from '../../query/engine/toDetail';
import type { Holding } from '../runs/leases';
import type { RunRecord } from '../runs/RunRecord';
import { StorageError } from '../snapshots/ObjectStorage';
import type { SourceContext } from '../SourceContext';
import type { JobQueries } from './JobQueries';
import { ProgressTracker } from './ProgressTracker';
import { recheck } from './recheck';
import { refresh } from './refresh';
import type { Turn } from './Slots';
import { failed, type JobResult, type JobTools } from './Work';

/** How long a run that was claimed ahead may wait for a slot, and rely on what was read then. */
const LONGEST_WAIT = 2 * SECOND;

/** One run, from its claim until its outcome is stored. */
export class Job {
  private readonly stop = new AbortController();
  private readonly timeout = new AbortController();
  private readonly progress: ProgressTracker;
  private deadline = Infinity;
  private interruption?: JobResult;
  private startedAt: number;
  private readonly slotWait: Wait;

  constructor(
    private readonly context: SourceContext,
    private readonly tools: JobTools,
    private readonly queries: JobQueries,
    readonly run: RunRecord,
    private readonly turn: Turn,
  ) {
    this.progress = new ProgressTracker(context.clock, run.stages, run.cost);
    this.startedAt = run.startedAt!;
    this.slotWait = new Wait(context.clock);
    this.slotWait.start(LONGEST_WAIT);
  }

  get holding(): Holding {
    // The clock may have been set back since.
    this.startedAt = Math.min(this.startedAt, this.context.clock());
    const { run, startedAt } = this;
    return { run, progress: { ...this.progress.current, startedAt } };
  }

  /** Never rejects: if the outcome cannot be stored, the lease lapses. */
  async execute(onWorked: () => void): Promise<void> {
    const result = await this.work().catch(error => this.resultOf(error));
    if (result.status !== 'queued') {
      onWorked();
    }
    await this.turn.leave();
    // A restart of the database must not turn finished work into a failure.
    await keepTrying(
      this.context,
      `finish run ${this.run.id}`,
      this.stop.signal,
      () => this.queries.finish({ ...this.holding, result }),
    );
  }

  /** Stops work that has taken too long, and hands back a run that has found no slot in time. */
  enforceTimeout(): void {
    if (this.context.clock() >= this.deadline) {
      this.timeout.abort();
    } else if (this.turn.waiting && this.slotWait.isOver) {
      // Not an interruption, which would give up at the first failure to store the outcome.
      this.turn.stopWaiting();
    }
  }

  /** Stops the work. The first reason given is how the run ends. */
  interrupt(result: JobResult): void {
    this.interruption ??= result;
    this.stop.abort();
    this.turn.stopWaiting();
  }

  private async work(): Promise<JobResult> {
    const { context, tools, queries, run, progress, turn, slotWait } = this;
    const isAhead = turn.waiting;
    if (!isAhead) {
      progress.enter('launching');
    }
    // Read before the wait for a slot, so that runs that were claimed together share the queries.
    const [instructions, early] = await Promise.all([
      queries.instructions(run),
      isAhead && run.purpose === 'refresh' && queries.currentState(run),
      turn.started,
    ]);
    if (!instructions) {
      return { status: 'cancelled' };
    }
    if (isAhead) {
      // After a longer wait, such as a freeze of this replica, the lease may be gone.
      if (this.interruption || slotWait.isOver) {
        return this.interruption ?? { status: 'queued' };
      }
      this.startedAt = context.clock();
      progress.enter('launching');
    }
    this.deadline = this.startedAt + instructions.timeout;

    return (run.purpose === 'check' ? recheck : refresh)({
      context,
      tools,
      run,
      instructions,
      currentState: async () =>
        early && !slotWait.isOver ? early : queries.currentState(run),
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
    // Many runs are claimed ahead together, and one failed query must not fail them all.
    if (progress.current.stages.length === run.stages.length) {
      return { status: 'queued' };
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
