import { MINUTE, type Clock } from '../platform/time';

/** Counts what happens in the present minute of the clock. */
export class MinuteCount {
  private minute = 0;
  private count = 0;

  constructor(private readonly clock: Clock) {}

  get value(): number {
    return this.minute === this.presentMinute() ? this.count : 0;
  }

  add(): void {
    this.count = this.value + 1;
    this.minute = this.presentMinute();
  }

  private presentMinute(): number {
    return Math.floor(this.clock() / MINUTE);
  }
}
