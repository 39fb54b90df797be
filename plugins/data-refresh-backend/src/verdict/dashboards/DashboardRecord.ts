import type {
  Alerts,
  DashboardState,
  ItemType,
  MonitorMode,
  Problem,
  Schedule,
  Stretch,
  Tier,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { sortBy } from 'lodash';
import {
  column,
  Table,
  type ColumnType,
  type RecordOf,
} from '../../platform/database/Table';

export interface Overridable {
  schedule: Schedule;
  state: DashboardState;
  alertsTo: string[];
}

/** An override lasts while the catalog still has the value `catalog`. */
export type Overrides = {
  [Key in keyof Overridable]?: {
    value: Overridable[Key];
    catalog: Overridable[Key];
    by: string;
    at: number;
  };
};

/** An entity that a dashboard depends on, and that the catalog does not have. */
export interface MissingDependency {
  entityRef: string;
  /** The dashboard's own `dependsOn` names it. */
  direct: boolean;
}

/** Why the catalog serves an earlier version of a dashboard's file. */
export interface CatalogError {
  /** The entity that the catalog cannot process: a Location, or the dashboard. */
  entityRef: string;
  message: string;
  since: number;
}

const { text, json, flag } = column;

/** What the catalog says about a dashboard, apart from its queries and schedule. */
export const dashboardsTable = new Table('dashboards', {
  id: column.number,
  entityRef: text,
  name: text,
  title: text,
  /** The title and name in lower case, to search and sort by. */
  searchKey: text,
  type: column.oneOf<ItemType>(),
  tags: json<string[]>(),
  /** The project that discovered it, and its id in the project's tool. */
  project: text.orNull,
  itemId: text.orNull,
  /** The project's configured owner, who has an owner's rights whomever the tool names. */
  projectOwner: text.orNull,
  /** An entity that someone wrote has taken the discovered one's place. */
  claimed: flag,
  owner: text.orNull,
  source: text.orNull,
  /** What the dashboard follows in another tool. */
  target: json<Record<string, unknown>>().orNull,
  location: text,
  links: json<{ url: string; title?: string }[]>(),
  readers: json<string[]>(),
  operators: json<string[]>(),
  problems: json<Problem[]>(),
  timeout: column.number.orNull,
  /** The definition's `window`, which is a reserved word in SQL. */
  defaultFilter: text.orNull,
  provenance: json<Stretch[]>(),
  alerts: json<Alerts>(),
  /** Null unless the definition says. */
  monitors: column.oneOf<MonitorMode>().orNull,
  /** Null unless the definition says. `verdict/board/tiers` gives the tier that counts. */
  tier: column.number.orNull as ColumnType<Tier | null>,
  runbook: text.orNull,
  objective: column.number.orNull,
  /** The catalog's values for what owners can override. Null while invalid. */
  overridable: json<Overridable>().orNull,
  overrides: json<Overrides>().orNull,
  /** The hash of the declaration. Empty while the dashboard is not in the catalog. */
  hash: text,
  /** Another team has taken the ref, so nothing of this dashboard is shown. */
  setAside: flag,
  /** Only the ref is left, for the dashboards that still depend on it. */
  purged: flag,
  missingDependencies: json<MissingDependency[]>(),
  catalogError: json<CatalogError>().orNull,
  /** The owner has been told of `catalogError`. */
  catalogErrorTold: flag,
});

export type DashboardRecord = RecordOf<typeof dashboardsTable>;

/** The fields that follow from a dashboard's own entity. */
export type DeclaredRecord = Omit<
  DashboardRecord,
  | 'id'
  | 'overrides'
  | 'setAside'
  | 'purged'
  | 'missingDependencies'
  | 'catalogError'
  | 'catalogErrorTold'
>;

export type ItemKey = Pick<DashboardRecord, 'project' | 'itemId'>;

/** Tells a discovered item from those of all projects. No entity ref looks like it. */
export function itemKeyOf({ project, itemId }: ItemKey): string {
  return `${project} ${itemId}`;
}

/** The owner, unless a tool has named it. Anyone who can edit a model or a DAG can do that, so it gives no right to read. */
export function trustedOwnerOf({
  owner,
  projectOwner,
  claimed,
}: Pick<DashboardRecord, 'owner' | 'projectOwner' | 'claimed'>): string | null {
  return projectOwner === null || claimed ? owner : projectOwner;
}

/** The users and groups whose role lets them run and mute a dashboard, besides the admins. */
export function operatorsOf({
  owner,
  projectOwner,
  operators,
}: Pick<DashboardRecord, 'owner' | 'projectOwner' | 'operators'>): (
  string | null
)[] {
  return [owner, projectOwner, ...operators];
}

export async function getDashboards(
  db: Knex,
  ids: number[],
): Promise<Map<number, DashboardRecord>> {
  const dashboards = await dashboardsTable.find(db, { id: ids });
  return new Map(dashboards.map(dashboard => [dashboard.id, dashboard]));
}

export const findDashboards = dashboardsTable.find;

/** A subquery of the ids of the dashboards that have one of some owners or sources. */
export function selectDashboardsOf(
  db: Knex,
  { owners, sources }: { owners: string[]; sources: string[] },
): Knex.QueryBuilder {
  return dashboardsTable
    .where(db)
    .where(either =>
      either.whereIn('owner', owners).orWhereIn('source', sources),
    )
    .select('id');
}

/** Adds the dashboards that are new, and leaves the others as they are. */
export async function addDashboards(
  db: Knex,
  records: Partial<DashboardRecord>[],
): Promise<void> {
  await dashboardsTable
    .where(db)
    .insert(sortBy(records, 'entityRef').map(dashboardsTable.toRow))
    .onConflict()
    .ignore();
}

/** Only for dashboards whose statuses are locked, so that a run never mixes two declarations. */
export function updateDashboards(
  tx: Knex.Transaction,
  records: (Partial<DashboardRecord> & { id: number })[],
): Promise<void> {
  return dashboardsTable.updateEach(tx, 'id', records);
}

/** Resolves to those of the dashboards whose owners had not yet been told. */
export async function markCatalogErrorsTold(
  tx: Knex.Transaction,
  ids: number[],
): Promise<DashboardRecord[]> {
  const untold = { id: ids, catalogErrorTold: false };
  const dashboards = await dashboardsTable.read(
    dashboardsTable.where(tx, untold).orderBy('id').forUpdate(),
  );
  await dashboardsTable.update(tx, untold, { catalogErrorTold: true });
  return dashboards;
}

/** Deletes a dashboard with all its history. */
export async function deleteDashboard(db: Knex, id: number): Promise<void> {
  await dashboardsTable.where(db, { id }).delete();
}

/** Puts the id and ref of a deleted dashboard back, with nothing else. */
export async function addPurgedDashboard(
  db: Knex,
  { id, entityRef, name }: DashboardRecord,
): Promise<void> {
  await dashboardsTable.insert(db, [
    dashboardsTable.create({
      id,
      entityRef,
      name,
      title: name,
      searchKey: '',
      type: 'dashboard',
      tags: [],
      location: '',
      links: [],
      readers: [],
      operators: [],
      problems: [],
      provenance: [],
      alerts: {},
      hash: '',
      purged: true,
      missingDependencies: [],
    }),
  ]);
}
