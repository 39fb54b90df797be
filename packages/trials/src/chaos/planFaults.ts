import { range, sortBy } from 'lodash';
import { unsafeUniformIntDistribution, xoroshiro128plus } from 'pure-rand';
import type { FaultKind, Round } from './rounds';
import { MINUTE } from './world/Clock';

/** Until then the last release runs, if there is an upgrade. */
export const UPGRADE_AT = 4 * MINUTE;
/** It takes about this long, and no other fault begins meanwhile. */
const UPGRADE_TAKES = 2 * MINUTE;
const LONGEST_MS = 2000;

/** Each has a moment of its own in a round. */
const UNPLANNED: FaultKind[] = ['upgrade', 'clock corrected'];
/** The last release is not asked to survive what it was never tried with. */
const ALSO_BEFORE_UPGRADE: FaultKind[] = [
  'child killed',
  'source cut',
  'peer failed',
];

export interface Fault {
  kind: FaultKind;
  /** On the fast clock, since the first slot. */
  at: number;
  /** One of each kind waits for a run to meet, however long the lull. */
  isAimed: boolean;
  /** Real milliseconds from the start of a query to the fault. */
  delay: number;
  /** Real milliseconds. */
  duration: number;
  /** Chooses among victims or variants. */
  pick: number;
}

/** Gives whole numbers from `min` to `max`, in an order that the seed fixes. */
export type Between = (min: number, max: number) => number;

export function seeded(seed: number): Between {
  const random = xoroshiro128plus(seed);
  // The first numbers from small seeds are alike.
  random.unsafeJump?.();
  return (min, max) => unsafeUniformIntDistribution(min, max, random);
}

/** A round's faults in order, from after its first slots to before its last. */
export function planFaults(round: Round, seed: number): Fault[] {
  const between = seeded(seed);
  const kinds = Object.keys(round.faults) as FaultKind[];
  const earliest = (kind: FaultKind): number =>
    round.faults.upgrade && !ALSO_BEFORE_UPGRADE.includes(kind)
      ? UPGRADE_AT + UPGRADE_TAKES
      : MINUTE / 2;

  const faults = kinds
    .filter(kind => !UNPLANNED.includes(kind))
    .flatMap(kind =>
      range(round.faults[kind]!).map(nth => ({
        kind,
        at: between(earliest(kind), (round.minutes - 2) * MINUTE),
        isAimed: nth === 0,
        delay: nth === 0 ? 0 : between(0, 400),
        duration: nth === 0 ? LONGEST_MS : between(500, LONGEST_MS),
        pick: between(0, 999),
      })),
    );
  return sortBy(faults, 'at');
}
