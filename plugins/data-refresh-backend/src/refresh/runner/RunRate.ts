import { SECOND, steady, type Clock } from '../../platform/time';

/** With fewer runs a second, sharing their queries would save little. */
const LEAST_RUNS = 8;
const MOST_AHEAD = 96;

/** Tells from the last second how many runs a runner should claim before it has slots for them. */
export class RunRate {
  private readonly clock: Clock;
  private ends: number[] = [];

  constructor(clock: Clock) {
    this.clock = steady(clock);
  }

  /** About half a second's work. */
  get ahead(): number {
    const since = this.clock() - SECOND;
    const runs = this.ends.filter(end => end > since).length;
    return runs < LEAST_RUNS ? 0 : Math.floor(runs / 2);
  }

  countRun(): void {
    this.ends = [...this.ends.slice(1 - 2 * MOST_AHEAD), this.clock()];
  }

  reset(): void {
    this.ends = [];
  }
}
