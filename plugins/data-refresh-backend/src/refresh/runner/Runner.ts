import { BATCH_SIZE } from '../../platform/database/inBatches';
import { SECOND, Wait } from '../../platform/time';
import { claimRuns, renewLeases } from '../runs/leases';
import {
  ANNOUNCE_EVERY,
  announceRunner,
  type RunnerIdentity,
} from '../runs/runners';
import type { RunRecord } from '../runs/RunRecord';
import type { SourceContext } from '../SourceContext';
import { Job } from './Job';
import { JobQueries } from './JobQueries';
import { RunRate } from './RunRate';
import { Slots } from './Slots';
import type { JobTools } from './Work';

const TICK = SECOND;

/** Slots beyond `maxParallel`, so that one source that fills those cannot hold up another. */
export const SPARE_SLOTS = 2;
/** How long a run waits for a regular slot before it may take a spare one. */
const SPARE_AFTER = 5 * SECOND;

/**
 * Takes runs from the shared queue and executes them, `maxParallel` at a time. While
 * many quick runs are queued it claims some ahead, so that they share their queries.
 */
export class Runner {
  private readonly jobs = new Map<Job, Promise<void>>();
  private readonly queries: JobQueries;
  private readonly slots: Slots;
  private readonly rate: RunRate;
  private timer?: NodeJS.Timeout;
  private claiming?: Promise<void>;
  private readonly nextAnnouncement: Wait;
  private renewing = false;
  private wanted = false;
  private stopped = false;

  constructor(
    private readonly context: SourceContext,
    private readonly tools: JobTools,
    private readonly identity: RunnerIdentity,
  ) {
    this.queries = new JobQueries(context, tools.snapshots);
    this.slots = new Slots(context.settings.maxParallel);
    this.rate = new RunRate(context.clock);
    this.nextAnnouncement = new Wait(context.clock);
  }

  start(): void {
    this.timer = setInterval(() => this.tick(), TICK);
    this.context.changes.on('queued', () => this.wake());
  }

  /** Looks after the jobs in hand, and takes more if there is room. */
  async tick(): Promise<void> {
    const jobs = [...this.jobs.keys()];
    jobs.forEach(job => job.enforceTimeout());
    await Promise.all([this.renew(jobs), this.announce(), this.wake()]);
  }

  /** Takes queued runs now rather than at the next tick. Never rejects. */
  wake(): Promise<void> {
    this.wanted = true;
    this.claiming ??= this.claim();
    return this.claiming;
  }

  /** Resolves once no job is in hand. */
  async idle(): Promise<void> {
    while (this.claiming || this.jobs.size > 0) {
      await Promise.all([this.claiming, ...this.jobs.values()]);
    }
  }

  /** Stops the jobs in hand and puts their runs back in the queue. */
  async stop(): Promise<void> {
    this.stopped = true;
    clearInterval(this.timer);
    await this.claiming;
    this.jobs.forEach((_, job) => job.interrupt({ status: 'queued' }));
    await this.idle();
  }

  private async announce(): Promise<void> {
    const { context } = this;
    if (this.nextAnnouncement.isOver) {
      this.nextAnnouncement.start(ANNOUNCE_EVERY);
      await announceRunner(context, this.identity).catch(error =>
        context.logger.warn(
          `Could not record that this runner is alive: ${error}`,
        ),
      );
    }
  }

  private async claim(): Promise<void> {
    const { context } = this;
    // Lets the caller store this promise first, and joins the wake-ups of one turn.
    await Promise.resolve();
    while (this.wanted && !this.stopped) {
      this.wanted = false;
      const { ahead } = this.rate;
      const room = Math.min(
        context.settings.maxParallel + ahead - this.jobs.size,
        BATCH_SIZE,
      );
      try {
        // While runs wait for slots, claim only when there is room for many more.
        if (room > ahead / 4) {
          const runs = await claimRuns(context, this.identity, room);
          runs.forEach(run => this.launch(run));
          this.wanted ||= runs.length === BATCH_SIZE;
          if (runs.length < room) {
            this.rate.reset();
          }
        } else {
          const runs = await this.claimSpare(room);
          runs.forEach(run => this.launch(run, true));
          this.wanted ||= runs.length > 0;
        }
      } catch (error) {
        context.logger.warn(`Could not take runs from the queue: ${error}`);
      }
    }
    this.claiming = undefined;
  }

  /** Takes one run that has been kept waiting, of a source that has no job here. */
  private async claimSpare(room: number): Promise<RunRecord[]> {
    const { context, jobs } = this;
    if (
      room + SPARE_SLOTS <= 0 ||
      this.slots.inUse >= context.settings.maxParallel + SPARE_SLOTS
    ) {
      return [];
    }
    const busy = new Set([...jobs.keys()].map(job => job.run.source));
    const sources = [...context.sources.values()]
      .filter(
        ({ name, kind, local }) =>
          kind === 'queried' && local && !busy.has(name),
      )
      .map(({ name }) => name);
    const queuedBy = context.clock() - SPARE_AFTER;
    return sources.length > 0
      ? claimRuns(context, this.identity, 1, { sources, queuedBy })
      : [];
  }

  private launch(run: RunRecord, spare = false): void {
    const { context, tools, queries, slots, rate } = this;
    const turn = slots.take(run.priority, spare);
    const job = new Job(context, tools, queries, run, turn);
    const done = job
      .execute(() => rate.countRun())
      .then(() => {
        this.jobs.delete(job);
        this.wake();
      });
    this.jobs.set(job, done);
  }

  private async renew(jobs: Job[]): Promise<void> {
    // A slow database must not pile up renewals of the same leases.
    if (this.renewing || jobs.length === 0) {
      return;
    }
    this.renewing = true;
    try {
      const wanted = await renewLeases(
        this.context,
        jobs.map(job => job.holding),
      );
      jobs
        .filter((_, index) => !wanted[index])
        .forEach(job => job.interrupt({ status: 'cancelled' }));
    } catch (error) {
      this.context.logger.warn(`Could not renew the leases of runs: ${error}`);
    } finally {
      this.renewing = false;
    }
  }
}
