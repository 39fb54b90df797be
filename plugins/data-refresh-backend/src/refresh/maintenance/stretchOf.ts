import { compact, maxBy, minBy, truncate } from 'lodash';
import type { Maintenance } from '../../verdict/status/Status';
import type { Window } from './windows';

/** Recurring windows can adjoin for ever. Such a stretch is extended when its end comes. */
const MOST_TURNS = 100;
const LONGEST_REASON = 1000;

/** The maintenance that some windows make now, or else next. Turns that overlap or adjoin are joined. */
export function stretchOf(
  windows: Pick<Window, 'turnAfter'>[],
  now: number,
): Maintenance | null {
  const turnsAfter = (time: number): Maintenance[] =>
    compact(windows.map(window => window.turnAfter(time)));
  const first = minBy(turnsAfter(now), 'from');
  if (!first) {
    return null;
  }
  const reasons = new Set([first.reason]);
  let { until } = first;
  for (let turns = 0; turns < MOST_TURNS; turns++) {
    const end = until;
    const next = maxBy(
      turnsAfter(end).filter(({ from }) => from <= end),
      'until',
    );
    if (!next) {
      break;
    }
    reasons.add(next.reason);
    until = next.until;
  }
  const reason = truncate([...reasons].join('; '), { length: LONGEST_REASON });
  return { from: first.from, until, reason };
}
