import type {
  DashboardSort,
  DashboardsQuery,
  Facets,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { anyOf } from '../database/dialect';
import { verdictSql } from '../status/verdictSql';
import { fetchListed, selectListed, type Listed, type Scope } from './Listed';

export type DashboardFilter = Pick<
  DashboardsQuery,
  'verdict' | 'owner' | 'source' | 'search' | 'needsAttention' | 'inProgress'
>;

export function selectMatching(
  db: Knex,
  scope: Scope,
  filter: DashboardFilter,
  now: number,
): Knex.QueryBuilder {
  const sql = verdictSql(now);
  const query = selectListed(db, scope).joinRaw(sql.join);
  if (filter.verdict) {
    query.whereRaw(
      `${sql.verdict} in (${filter.verdict.map(() => '?')})`,
      filter.verdict,
    );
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
    query.whereRaw(`${sql.needsAttention} = ?`, [filter.needsAttention]);
  }
  if (filter.inProgress !== undefined) {
    query.whereRaw('(status.active_run_id is not null) = ?', [
      filter.inProgress,
    ]);
  }
  return query;
}

function orderSql(sort: DashboardSort, now: number): string {
  const { needsAttention, urgency } = verdictSql(now);
  const first: Record<DashboardSort, string[]> = {
    problems: [
      `${needsAttention} desc`,
      urgency,
      'status.failures desc',
      'status.last_success_at nulls first',
    ],
    nextRun: ['status.next_run_at nulls last'],
    lastRun: ['status.last_run_at desc nulls last'],
    name: [],
  };
  return [...first[sort], 'dashboards.search_key', 'dashboards.id'].join();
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
      .orderByRaw(orderSql(query.sort, now))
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
