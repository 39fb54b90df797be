import type {
  DashboardSort,
  DashboardsQuery,
  Facets,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { anyOf } from '../database/dialect';
import {
  needsAttentionSql,
  urgencySql,
  verdictSql,
} from '../status/verdictSql';
import { fetchListed, selectListed, type Listed, type Scope } from './Listed';

export type DashboardFilter = Pick<
  DashboardsQuery,
  'verdict' | 'owner' | 'source' | 'search' | 'needsAttention' | 'inProgress'
>;

function selectMatching(
  db: Knex,
  scope: Scope,
  filter: DashboardFilter,
  now: number,
): Knex.QueryBuilder {
  const query = selectListed(db, scope);
  if (filter.verdict) {
    query.whereRaw(`? in (${filter.verdict.map(() => '?')})`, [
      verdictSql(db, now),
      ...filter.verdict,
    ]);
  }
  if (filter.owner) {
    query.where(anyOf(db, 'dashboards.owner', filter.owner));
  }
  if (filter.source) {
    query.where(anyOf(db, 'dashboards.source', filter.source));
  }
  for (const word of filter.search?.toLowerCase().match(/\S+/g) ?? []) {
    query.whereRaw("dashboards.search_key like ? escape '!'", [
      `%${word.replace(/[!%_]/g, '!$&')}%`,
    ]);
  }
  if (filter.needsAttention !== undefined) {
    query.whereRaw('? = ?', [
      needsAttentionSql(db, now),
      filter.needsAttention,
    ]);
  }
  if (filter.inProgress !== undefined) {
    query.whereRaw('(status.active_run_id is not null) = ?', [
      filter.inProgress,
    ]);
  }
  return query;
}

function orderSql(db: Knex, sort: DashboardSort, now: number): Knex.Raw {
  const byName = 'dashboards.search_key, dashboards.id';
  switch (sort) {
    case 'problems':
      return db.raw(
        `? desc, ?, status.failures desc, status.last_success_at asc nulls first, ${byName}`,
        [needsAttentionSql(db, now), urgencySql(db, now)],
      );
    case 'nextRun':
      return db.raw(`status.next_run_at asc nulls last, ${byName}`);
    case 'lastRun':
      return db.raw(`status.last_run_at desc nulls last, ${byName}`);
    default:
      return db.raw(byName);
  }
}

export function findDashboards(
  db: Knex,
  scope: Scope,
  query: DashboardFilter & {
    sort: DashboardSort;
    limit: number;
    offset: number;
  },
  now: number,
): Promise<Listed[]> {
  return fetchListed(
    selectMatching(db, scope, query, now)
      .orderByRaw('?', [orderSql(db, query.sort, now)])
      .limit(query.limit)
      .offset(query.offset),
  );
}

export async function countDashboards(
  db: Knex,
  scope: Scope,
  filter: DashboardFilter,
  now: number,
): Promise<number> {
  const [{ total }] = await selectMatching(db, scope, filter, now).count({
    total: '*',
  });
  return Number(total);
}

export async function findFacets(db: Knex, scope: Scope): Promise<Facets> {
  const valuesOf = (column: string): Promise<string[]> =>
    selectListed(db, scope)
      .whereNotNull(column)
      .distinct()
      .orderBy(column)
      .pluck(column);
  return {
    owners: await valuesOf('dashboards.owner'),
    sources: await valuesOf('dashboards.source'),
  };
}
