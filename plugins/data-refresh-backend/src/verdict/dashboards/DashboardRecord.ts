import type {
  Alerts,
  Problem,
  Stretch,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { anyOf } from '../../platform/database/dialect';
import { Table, type Row } from '../../platform/database/Table';
import type { Overridable, Overrides } from '../../catalog/overrides';

/** What the catalog says about a dashboard, apart from its queries and schedule. */
export interface DashboardRecord {
  id: number;
  entityRef: string;
  name: string;
  title: string;
  /** The title and name in lower case, to search and sort by. */
  searchKey: string;
  owner: string | null;
  source: string | null;
  /** What it follows in another tool. */
  target: Record<string, unknown> | null;
  location: string;
  links: { url: string; title?: string }[];
  readers: string[];
  operators: string[];
  problems: Problem[];
  timeout: number | null;
  /** The definition's `window`, which is a reserved word in SQL. */
  defaultFilter: string | null;
  provenance: Stretch[];
  alerts: Alerts;
  /** The keys that owners can override, as the catalog has them. Null while invalid. */
  overridable: Overridable | null;
  overrides: Overrides | null;
  /** Of the whole declaration; empty while it is out of the catalog. */
  hash: string;
}

export const dashboardsTable = new Table<DashboardRecord>({
  id: 'number',
  entityRef: 'text',
  name: 'text',
  title: 'text',
  searchKey: 'text',
  owner: 'text',
  source: 'text',
  target: 'json',
  location: 'text',
  links: 'json',
  readers: 'json',
  operators: 'json',
  problems: 'json',
  timeout: 'number',
  defaultFilter: 'text',
  provenance: 'json',
  alerts: 'json',
  overridable: 'json',
  overrides: 'json',
  hash: 'text',
});

export async function getDashboards(
  db: Knex,
  ids: number[],
): Promise<Map<number, DashboardRecord>> {
  const rows: Row[] = await db('dashboards').where(anyOf(db, 'id', ids));
  return new Map(
    rows
      .map(dashboardsTable.fromRow)
      .map(dashboard => [dashboard.id, dashboard]),
  );
}
