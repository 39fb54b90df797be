import type { Verdict } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { uniq } from 'lodash';
import { getStatuses, type Status } from '../status/Status';
import { needsAttention, troubleOf, verdictOf } from '../status/verdict';
import { loadRelatives } from './dependencies';
import type { Relative } from './graph';

/**
 * Whether an upstream makes its dependants' data suspect. One that read from a
 * broken upstream does until it has read again, or those below it would refresh
 * from bad data and turn green. Within a cycle, each would wait for the other.
 */
export function isCause(
  upstream: Status,
  { cyclic }: Relative,
  now: number,
): boolean {
  return (
    troubleOf(upstream, now) !== null || (upstream.readWhileBroken && !cyclic)
  );
}

/** For each dashboard, its upstreams at any depth that are in trouble, nearest first. */
export async function findCauses(
  db: Knex,
  ids: number[],
  now: number,
): Promise<Status[][]> {
  const ancestors = ids.map(await loadRelatives(db, ids, 'up'));
  const statuses = await getStatuses(
    db,
    uniq(ancestors.flat().map(({ id }) => id)),
  );
  return ancestors.map(relatives =>
    relatives.flatMap(relative => {
      const status = statuses.get(relative.id);
      return status && isCause(status, relative, now) ? [status] : [];
    }),
  );
}

export interface Assessment {
  verdict: Verdict;
  needsAttention: boolean;
  causes: Status[];
}

/** The verdicts of some dashboards, with everything upstream taken into account. */
export async function assess(
  db: Knex,
  statuses: Status[],
  now: number,
): Promise<Assessment[]> {
  const ids = statuses.map(status => status.dashboardId);
  return (await findCauses(db, ids, now)).map((causes, index) => ({
    verdict: verdictOf(statuses[index], causes, now),
    needsAttention: needsAttention(statuses[index], causes, now),
    causes,
  }));
}
