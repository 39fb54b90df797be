import { Pool } from 'tarn';
import { Child, type JobOptions } from './Child';
import type { Job, JobResults, JobOutcome } from './protocol';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Starts children on demand, reuses them, and ends those left idle. */
export class ChildPool {
  private readonly pool: Pool<Child>;

  constructor(size: number, idleMs = 60_000) {
    this.pool = new Pool({
      min: 0,
      max: size,
      create: async () => new Child(),
      validate: child => child.reusable,
      destroy: child => child.stop(),
      idleTimeoutMillis: idleMs,
      // The caller's signal decides how long a job may wait.
      acquireTimeoutMillis: LONGEST_TIMER_MS,
    });
  }

  async run<TJob extends Job>(
    job: TJob,
    options: JobOptions,
  ): Promise<JobOutcome<JobResults[TJob['type']]>> {
    const child = await this.acquire(options.signal);
    try {
      const outcome = await child.run(job, options);
      return outcome as JobOutcome<JobResults[TJob['type']]>;
    } finally {
      this.pool.release(child);
    }
  }

  /** Waits for the jobs in progress, so abort them first. */
  async close(): Promise<void> {
    await this.pool.destroy();
  }

  private async acquire(signal: AbortSignal): Promise<Child> {
    signal.throwIfAborted();
    const pending = this.pool.acquire();
    const giveUp = (): void => pending.abort();
    signal.addEventListener('abort', giveUp);
    try {
      return await pending.promise;
    } catch (error) {
      signal.throwIfAborted();
      throw error;
    } finally {
      signal.removeEventListener('abort', giveUp);
    }
  }
}
