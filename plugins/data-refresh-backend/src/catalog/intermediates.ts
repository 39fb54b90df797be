import type { Entity } from '@backstage/catalog-model';
import type { Knex } from 'knex';
import { isEqual, map, uniq } from 'lodash';
import { column, Table } from '../platform/database/Table';
import type { GetEntities } from './catalogQuery';
import { dependsOn } from './declaration';

/** Kept so that trouble still passes through an entity while it is missing from the catalog. */
const intermediatesTable = new Table('intermediates', {
  entityRef: column.text,
  dependsOn: column.json<string[]>(),
});

/** Something that dashboards depend on, and that the catalog does not list as a dashboard. */
export interface Intermediate {
  /** Absent if the catalog does not have it. */
  entity?: Entity;
  dependsOn: string[];
}

/** Follows what dashboards depend on through the rest of the catalog. */
export async function readIntermediates(
  db: Knex,
  getEntities: GetEntities,
  dashboards: ReadonlyMap<string, string[]>,
  { forgetOthers }: { forgetOthers: boolean },
): Promise<Map<string, Intermediate>> {
  const rows = await intermediatesTable.find(db);
  const stored = new Map(rows.map(row => [row.entityRef, row.dependsOn]));
  const found = new Map<string, Intermediate>();
  const unknownAmong = (refs: string[]): string[] =>
    uniq(refs).filter(ref => !dashboards.has(ref) && !found.has(ref));

  let refs = unknownAmong([...dashboards.values()].flat());
  while (refs.length > 0) {
    const entities = await getEntities(refs, [
      'kind',
      'relations',
      'spec.refresh',
    ]);
    for (const [index, ref] of refs.entries()) {
      const entity = entities[index];
      found.set(ref, {
        entity,
        dependsOn: entity ? dependsOn(entity) : (stored.get(ref) ?? []),
      });
    }
    refs = unknownAmong(refs.flatMap(ref => found.get(ref)!.dependsOn));
  }

  await intermediatesTable.upsert(
    db,
    [...found]
      .map(([entityRef, each]) => ({ entityRef, dependsOn: each.dependsOn }))
      .filter(row => !isEqual(row.dependsOn, stored.get(row.entityRef) ?? [])),
    'entityRef',
  );
  const unused = map(rows, 'entityRef').filter(ref => !found.has(ref));
  if (forgetOthers && unused.length > 0) {
    await intermediatesTable.where(db, { entityRef: unused }).delete();
  }
  return found;
}
