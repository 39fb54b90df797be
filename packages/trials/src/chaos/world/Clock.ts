import { openSync, readSync, writeFileSync } from 'node:fs';

/**
 * How many times faster than real time it runs. Leases are renewed every real
 * second, and at this rate they last five.
 */
export const RATE = 6;
export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

const realNow = Date.now;

/** A fast clock, kept in a file so that a jump reaches every process at once. */
export class Clock {
  private readonly file: number;
  private readonly offset = new Float64Array(1);

  constructor(readonly path: string) {
    writeFileSync(path, '', { flag: 'a' });
    this.file = openSync(path, 'r');
  }

  readonly now = (): number => {
    readSync(this.file, this.offset, 0, this.offset.byteLength, 0);
    return this.offset[0] + RATE * realNow();
  };

  set(time: number): void {
    const offset = Float64Array.of(time - RATE * realNow());
    writeFileSync(this.path, offset, { flag: 'r+' });
  }
}
