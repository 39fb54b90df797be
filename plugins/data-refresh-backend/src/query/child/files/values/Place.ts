import type { Copy, Fix } from '../problems';

/** Where a value is, for a message. */
export interface Place {
  file: Copy;
  /** Such as "line 4". */
  line: string;
  /** Ways to leave that line out. */
  fixes: Fix[];
}

const ROWS_PER_FILE = 2 ** 32;

/** SQL for one number that tells both a file's index and a row's number in that file. */
export function placesIn(index: number, n: string): string {
  return `${n} + ${index * ROWS_PER_FILE}`;
}

export function splitPlace(place: bigint): { index: number; n: number } {
  const number = Number(place);
  return {
    index: Math.floor(number / ROWS_PER_FILE),
    n: number % ROWS_PER_FILE,
  };
}
