import type { WatchedTable } from 'backstage-plugin-data-refresh-common/internal';
import type { DiscoveredItem } from 'backstage-plugin-data-refresh-node';
import { compact } from 'lodash';
import { schemaMatcher } from '../dbt/production';
import { DBT, type Project } from '../Project';

/** What a definition accepts as a table's name. */
const ACCEPTED = /^[^\p{Cc}\p{Cs}\uFFFD]{1,200}$/u;

/** A dialect quotes every part. These quotes keep a part whole, and its case as it is. */
function partOf(name: string): string {
  return /^\w+$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
}

/** The table that dbt builds for an item, as `spec.refresh.tables`. Views and dbt's sources have none. */
export function watchedTablesOf(
  { type, source, monitors, schemas = [] }: Project,
  { table, readsTables, refresh }: DiscoveredItem,
): WatchedTable[] | undefined {
  const isBuilt = table && !readsTables && refresh.kind !== 'live';
  if (type !== DBT || !source || monitors === 'off' || !isBuilt) {
    return undefined;
  }
  const parts = compact([table.database, table.schema, table.name]);
  const name = parts.map(partOf).join('.');
  const scan =
    monitors === 'scan' && schemaMatcher(schemas)(parts.slice(0, -1).join('.'));
  return ACCEPTED.test(name) ? [{ name, source, scan }] : undefined;
}
