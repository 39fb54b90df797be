import type {
  CatalogService,
  CatalogServiceRequestOptions,
} from '@backstage/plugin-catalog-node';
import { scheduleInputSchema } from 'backstage-plugin-data-refresh-common/internal';
import { map } from 'lodash';
import { entityGetter } from '../../catalog/catalogQuery';
import { joinTables } from '../../catalog/tables/joinTables';
import { itemKeyOf } from '../../verdict/dashboards/DashboardRecord';
import type { DiscoveryContext } from '../Project';
import type { ItemRecord } from '../records';
import { assignNames } from './assignNames';
import { findOwners } from './findOwners';
import { refOf } from './names';
import {
  createChooser,
  createTierFinder,
  selectItems,
  type Choice,
} from './select';
import { toEntity, type ItemEntity } from './toEntity';

/** What each item reads: what its own tool says, and what the names of tables show. */
async function findReads(
  { sources }: DiscoveryContext,
  rows: ItemRecord[],
): Promise<(row: ItemRecord) => ItemRecord[]> {
  const byKey = new Map(rows.map(row => [itemKeyOf(row), row]));
  const joined = await joinTables(
    sources,
    new Map(
      [...byKey].map(([key, row]) => [
        key,
        { ...row.item, isRetired: row.neverOn },
      ]),
    ),
  );
  return ({ project, itemId, item }) =>
    [
      ...(item.reads ?? []).map(id => itemKeyOf({ project, itemId: id })),
      ...joined.get(itemKeyOf({ project, itemId }))!.upstreams,
    ].flatMap(key => byKey.get(key) ?? []);
}

/** The entity of each item that is kept. A project whose config has a mistake keeps those that it has. */
export async function makeEntities(
  context: DiscoveryContext,
  catalog: CatalogService,
  options: CatalogServiceRequestOptions,
  rows: ItemRecord[],
): Promise<Map<ItemRecord, ItemEntity>> {
  const { projects, settings } = context;
  const rowsOf = Map.groupBy(rows, row => row.project);
  const choices = new Map<ItemRecord, Choice>(
    rows.map(row => [row, row.entity ? 'kept' : 'left_out']),
  );
  for (const project of projects.valid.values()) {
    const choose = createChooser(project);
    rowsOf
      .get(project.name)
      ?.forEach(row => choices.set(row, choose(row.item)));
  }
  const upstreams = selectItems(choices, await findReads(context, rows));
  const kept = new Set(upstreams.keys());

  const getEntities = entityGetter(catalog, options);
  const names = new Map(rows.map(row => [row, row.name!]));
  for (const name of projects.valid.keys()) {
    const own = rowsOf.get(name) ?? [];
    const assigned = await assignNames(getEntities, name, own, kept);
    assigned.forEach((each, row) => names.set(row, each));
  }

  const scheduleSchema = scheduleInputSchema(settings.timezone);
  const entities = new Map<ItemRecord, ItemEntity>();
  for (const [name, all] of rowsOf) {
    const own = all.filter(row => kept.has(row));
    const project = projects.valid.get(name);
    if (!project) {
      own.forEach(row => entities.set(row, row.entity!));
      continue;
    }
    const ownerOf = await findOwners(
      catalog,
      options,
      project,
      map(own, 'item'),
    );
    const tierOf = createTierFinder(project);
    for (const row of own) {
      const particulars = {
        name: names.get(row)!,
        owner: ownerOf(row.item),
        dependsOn: upstreams
          .get(row)!
          .map(each => refOf(each.project, names.get(each)!))
          .sort(),
        paused: row.neverOn,
        tier: tierOf(row.item),
      };
      entities.set(
        row,
        toEntity(
          project,
          row.item,
          particulars,
          input => scheduleSchema.safeParse(input).data,
        ),
      );
    }
  }
  return entities;
}
