import { isCause } from '../upstream/assess';
import type { Listed, BoardView } from './BoardView';

/** A dashboard's upstreams at any depth that are in trouble, nearest first. */
export function causesOf(
  view: BoardView,
  dashboardId: number,
  now: number,
): Listed[] {
  return view.above(dashboardId).flatMap(relative => {
    const upstream = view.get(relative.id)!;
    return isCause(upstream.status, relative, now) ? upstream : [];
  });
}
