import { range, sortBy } from 'lodash';
import { unsafeUniformIntDistribution, xoroshiro128plus } from 'pure-rand';
import type { FaultKind, Round } from './rounds';
import { MINUTE } from './world/Clock';

export interface Fault {
  kind: FaultKind;
  /** On the fast clock, since the first slot. */
  at: number;
  /** Real milliseconds from the start of a query to the fault. */
  delay: number;
  /** Real milliseconds. */
  duration: number;
  /** Chooses among victims or variants. */
  pick: number;
}

/** A round's faults in order, from its second minute to before its last slots. */
export function planFaults(round: Round, seed: number): Fault[] {
  const random = xoroshiro128plus(seed);
  // The first numbers from small seeds are alike.
  random.unsafeJump?.();
  const between = (min: number, max: number): number =>
    unsafeUniformIntDistribution(min, max, random);

  const faults = Object.entries(round.faults).flatMap(([kind, count]) =>
    range(count).map(nth => ({
      kind: kind as FaultKind,
      at: between(MINUTE, (round.minutes - 2) * MINUTE),
      // One of each kind is sure to meet a run in progress.
      delay: nth === 0 ? 0 : between(0, 400),
      duration: between(500, 2000),
      pick: between(0, 999),
    })),
  );
  return sortBy(faults, 'at');
}
