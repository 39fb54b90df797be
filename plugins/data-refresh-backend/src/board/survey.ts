import type { Verdict } from 'backstage-plugin-data-refresh-common';
import type { Status } from '../status/Status';
import { needsAttention, verdictOf } from '../status/verdict';
import type { Listed, Roster } from './Roster';
import { spreadTrouble } from './spreadTrouble';

/** The refs of the dashboards that a read may touch. */
export type Scope = 'all' | ReadonlySet<string>;

export interface Surveyed extends Listed {
  verdict: Verdict;
  needsAttention: boolean;
}

const NO_CAUSES: Status[] = [];

export function within({ all }: Roster, scope: Scope): readonly Listed[] {
  return scope === 'all'
    ? all
    : all.filter(({ dashboard }) => scope.has(dashboard.entityRef));
}

/** The verdicts of some dashboards at `now`, with everything upstream taken into account. */
export function survey(
  roster: Roster,
  listed: readonly Listed[],
  now: number,
): Surveyed[] {
  const reached = spreadTrouble(roster, now);
  return listed.map(({ dashboard, status }) => {
    const cause = reached.get(status.dashboardId);
    const causes = cause ? [cause] : NO_CAUSES;
    return {
      dashboard,
      status,
      verdict: verdictOf(status, causes, now),
      needsAttention: needsAttention(status, causes, now),
    };
  });
}
