import { partition } from 'lodash';
import type { Status } from '../status/Status';
import { isSilent, troubleOf } from '../status/verdict';
import type { BoardView } from './BoardView';

/**
 * For each dashboard that upstream trouble reaches, one cause that stands for all
 * of its causes: a silent one if there is any. On a cycle that may be itself, which
 * changes no verdict. This walks a chain once, where `causesOf` walks it for each
 * dashboard. A property test holds the two together.
 */
export function spreadTrouble(
  view: BoardView,
  now: number,
): Map<number, Status> {
  const causes = [...view.dependants.keys()]
    .map(id => view.get(id)!.status)
    .filter(status => troubleOf(status, now) || status.readWhileBroken);
  const reached = new Map<number, Status>();

  for (const group of partition(causes, cause => isSilent(cause, now))) {
    // Having read from a broken upstream counts only beyond one's own cycle.
    const passed = new Map<number, Status>();
    const front = group.map(cause => ({
      id: cause.dashboardId,
      cause,
      counts: troubleOf(cause, now) !== null,
    }));
    for (const { id, cause, counts } of front) {
      for (const { dashboardId, cyclic } of view.dependants.get(id) ?? []) {
        const next = { id: dashboardId, cause, counts: counts || !cyclic };
        const seen = next.counts ? reached : passed;
        if (!seen.has(next.id)) {
          seen.set(next.id, cause);
          front.push(next);
        }
      }
    }
  }
  return reached;
}
