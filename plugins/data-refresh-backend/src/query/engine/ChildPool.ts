import { Pool } from 'tarn';
import { Child, type JobOptions } from './Child';
import type { Job, JobResults, JobOutcome } from './protocol';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Starts children on demand, reuses them, and ends those left idle. A child
 * serves only jobs that ask for the same environment variables, and `size`
 * holds for each such group.
 */
export class ChildPool {
  private readonly pools = new Map<string, Pool<Child>>();

  constructor(
    private readonly size: number,
    private readonly idleMs = 60_000,
  ) {}

  async run<TJob extends Job>(
    job: TJob,
    options: JobOptions,
    variables: readonly string[] = [],
  ): Promise<JobOutcome<JobResults[TJob['type']]>> {
    const pool = this.poolFor(variables);
    const child = await this.acquire(pool, options.signal);
    try {
      const outcome = await child.run(job, options);
      return outcome as JobOutcome<JobResults[TJob['type']]>;
    } finally {
      pool.release(child);
    }
  }

  /** Waits for the jobs in progress, so abort them first. */
  async close(): Promise<void> {
    await Promise.all([...this.pools.values()].map(pool => pool.destroy()));
  }

  private poolFor(variables: readonly string[]): Pool<Child> {
    const present = variables.filter(name => name in process.env).sort();
    const key = present.join();
    const pool =
      this.pools.get(key) ??
      new Pool<Child>({
        min: 0,
        max: this.size,
        create: async () => new Child(present),
        validate: child => child.reusable,
        destroy: child => child.stop(),
        idleTimeoutMillis: this.idleMs,
        // The caller's signal decides how long a job may wait.
        acquireTimeoutMillis: LONGEST_TIMER_MS,
      });
    this.pools.set(key, pool);
    return pool;
  }

  private async acquire(
    pool: Pool<Child>,
    signal: AbortSignal,
  ): Promise<Child> {
    signal.throwIfAborted();
    const pending = pool.acquire();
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
