import type {
  Dashboard,
  Upstream,
  Verdict,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { uniq } from 'lodash';
import { canSee, type Caller } from '../access/Caller';
import { anyOf } from '../database/dialect';
import { troubleOf } from '../status/verdict';
import { toIso } from '../time';
import { assess } from '../upstream/assess';
import { loadRelatives } from '../upstream/dependencies';
import { getListed, type Listed } from './Listed';

const CAUSES_SHOWN = 5;

/** A dashboard's verdict, and as much of its place in the graph as the caller may know. */
export type Standing = Pick<
  Dashboard,
  'verdict' | 'needsAttention' | 'upstream' | 'affects'
>;

/** An upstream at some depth. */
export interface Link extends Listed {
  upstream: Upstream;
  depth: number;
}

async function visibleAmong(
  db: Knex,
  caller: Caller,
  ids: number[],
): Promise<Set<number>> {
  if (caller.visible === 'all' || ids.length === 0) {
    return new Set(ids);
  }
  const rows = await db('dashboards')
    .where(anyOf(db, 'id', uniq(ids)))
    .select<{ id: number; entity_ref: string }[]>('id', 'entity_ref');
  return new Set(
    rows.filter(row => canSee(caller, row.entity_ref)).map(row => row.id),
  );
}

function toUpstream(
  { dashboard, status }: Listed,
  verdict: Verdict,
  now: number,
): Upstream {
  return {
    entityRef: dashboard.entityRef,
    title: dashboard.title,
    verdict,
    state: status.state,
    trouble:
      troubleOf(status, now) ??
      (status.readWhileBroken ? 'upstream_problem' : null),
    lastSuccessAt: toIso(status.lastSuccessAt),
  };
}

async function describe(
  db: Knex,
  ids: number[],
  now: number,
): Promise<Map<number, Omit<Link, 'depth'>>> {
  const listed = ids.length > 0 ? await getListed(db, uniq(ids)) : [];
  const assessed = await assess(
    db,
    listed.map(({ status }) => status),
    now,
  );
  return new Map(
    listed.map((each, index) => [
      each.dashboard.id,
      { ...each, upstream: toUpstream(each, assessed[index].verdict, now) },
    ]),
  );
}

export async function standingsOf(
  db: Knex,
  caller: Caller,
  listed: Listed[],
  now: number,
): Promise<Standing[]> {
  const statuses = listed.map(({ status }) => status);
  const assessed = await assess(db, statuses, now);
  const troubled = statuses.flatMap(status =>
    troubleOf(status, now) ? status.dashboardId : [],
  );
  const below = await loadRelatives(db, troubled, 'down');

  const affected = statuses.map(({ dashboardId: id }) =>
    troubled.includes(id) ? below(id).map(relative => relative.id) : [],
  );
  // Trouble at first hand says more than having read from it.
  const causes = assessed.map(each =>
    [...each.causes]
      .sort((a, b) => Number(!troubleOf(a, now)) - Number(!troubleOf(b, now)))
      .map(cause => cause.dashboardId),
  );
  const visible = await visibleAmong(
    db,
    caller,
    [...affected, ...causes].flat(),
  );
  const known = causes.map(ids => ids.filter(id => visible.has(id)));
  const shown = await describe(
    db,
    known.flatMap(ids => ids.slice(0, CAUSES_SHOWN)),
    now,
  );

  return statuses.map(({ readWhileBroken }, index) => ({
    verdict: assessed[index].verdict,
    needsAttention: assessed[index].needsAttention,
    affects: affected[index].filter(id => visible.has(id)).length,
    upstream:
      causes[index].length > 0 || readWhileBroken
        ? {
            causes: known[index]
              .slice(0, CAUSES_SHOWN)
              .flatMap(id => shown.get(id)?.upstream ?? []),
            otherCauses: Math.max(0, known[index].length - CAUSES_SHOWN),
            readWhileBroken,
          }
        : null,
  }));
}

/** Every upstream that the caller can see, nearest first. */
export async function chainOf(
  db: Knex,
  caller: Caller,
  { dashboard }: Listed,
  now: number,
): Promise<Link[]> {
  const ancestors = (await loadRelatives(db, [dashboard.id], 'up'))(
    dashboard.id,
  );
  const visible = await visibleAmong(
    db,
    caller,
    ancestors.map(({ id }) => id),
  );
  const described = await describe(db, [...visible], now);
  return ancestors.flatMap(({ id, depth }) => {
    const link = described.get(id);
    return link ? [{ ...link, depth }] : [];
  });
}
