import { isCause } from '../upstream/assess';
import type { Listed, Roster } from './Roster';

/** A dashboard's upstreams at any depth that are in trouble, nearest first. */
export function causesOf(
  roster: Roster,
  dashboardId: number,
  now: number,
): Listed[] {
  return roster.above(dashboardId).flatMap(relative => {
    const upstream = roster.get(relative.id)!;
    return isCause(upstream.status, relative, now) ? upstream : [];
  });
}
