import type { DiscoveredItem } from 'backstage-plugin-data-refresh-node';
import type { Knex } from 'knex';
import { column, Table, type RecordOf } from '../platform/database/Table';
import { findDashboards } from '../verdict/dashboards/DashboardRecord';
import type { ItemEntity } from './entities/toEntity';
import type { Project } from './Project';

const { text, number, flag, json } = column;

export const projectsTable = new Table('projects', {
  name: text,
  /** From its last valid config. */
  owner: text,
  /** When it first listed anything. */
  foundAt: number.orNull,
  listedAt: number.orNull,
  /** Whether its last listing was whole. */
  complete: flag,
  /** When its tool was last asked for a listing. */
  askedAt: number.orNull,
  /** Why that failed. */
  error: text.orNull,
  /** The hash of all its entities. */
  revision: text,
  /** When its entities last changed. */
  publishedAt: number.orNull,
  /** When the summary of its first import was sent. */
  summarisedAt: number.orNull,
});

export type ProjectRecord = RecordOf<typeof projectsTable>;

/** The written entity that has taken an item's place. */
export interface Claim {
  entityRef: string;
  location: string;
}

export const itemsTable = new Table('discovered_items', {
  id: number,
  project: text,
  itemId: text,
  item: json<DiscoveredItem>(),
  itemHash: text,
  /** It has been switched off ever since it was found. */
  neverOn: flag,
  /** Its entity's name, once it has been given one. */
  name: text.orNull,
  /** Null while it is left out. Its `dependsOn` takes no account of claims. */
  entity: json<ItemEntity>().orNull,
  entityHash: text.orNull,
  /** The `entityHash` of what has come back from the catalog. */
  declaredHash: text.orNull,
  claim: json<Claim>().orNull,
});

export type ItemRecord = RecordOf<typeof itemsTable>;

export const findProjectRecords = projectsTable.find;
export const findItems = itemsTable.find;

/** Locks a project's row, which is added if it is new. Whatever changes its items holds this lock. */
export async function lockProject(
  tx: Knex.Transaction,
  { name, owner }: Pick<Project, 'name' | 'owner'>,
): Promise<ProjectRecord> {
  const blank = projectsTable.create({ name, owner, revision: '' });
  await projectsTable
    .where(tx)
    .insert(projectsTable.toRow(blank))
    .onConflict('name')
    .ignore();
  const [record] = await projectsTable.read(
    projectsTable.where(tx, { name }).forUpdate(),
  );
  return record;
}

/** Where an item's results go: to its own entity, or to the one that claims it. */
export interface DeclaredItem {
  entityRef: string;
  dashboardId: number;
}

/** The items of a project that have come back from the catalog, by their ids. */
export async function findDeclaredItems(
  db: Knex,
  project: string,
): Promise<Map<string, DeclaredItem>> {
  const dashboards = await findDashboards(
    db,
    { project, setAside: false, purged: false },
    'id',
    'itemId',
    'entityRef',
  );
  return new Map(
    dashboards.map(({ id, itemId, entityRef }) => [
      itemId!,
      { entityRef, dashboardId: id },
    ]),
  );
}

/** How many new or changed entities the catalog has yet to take in, for each project that has any. */
export async function countPending(
  db: Knex,
  projects: string[],
): Promise<Map<string, number>> {
  const rows: { project: string; count: string | number }[] =
    projects.length === 0
      ? []
      : await itemsTable
          .where(db, { project: projects })
          .whereRaw("entity_hash <> coalesce(declared_hash, '')")
          .groupBy('project')
          .select('project')
          .count({ count: '*' });
  return new Map(rows.map(row => [row.project, Number(row.count)]));
}

/** Resolves to false if another replica has sent the summary. */
export async function markSummarised(
  db: Knex,
  name: string,
  summarisedAt: number,
): Promise<boolean> {
  const unsent = { name, summarisedAt: null };
  return (await projectsTable.update(db, unsent, { summarisedAt })) > 0;
}
