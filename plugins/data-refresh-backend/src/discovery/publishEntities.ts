import type {
  CatalogService,
  CatalogServiceRequestOptions,
} from '@backstage/plugin-catalog-node';
import type { DiscoveredEntities } from 'backstage-plugin-data-refresh-common/internal';
import { chunk, sortBy, uniq } from 'lodash';
import { BATCH_SIZE } from '../platform/database/inBatches';
import { inTransaction } from '../platform/database/transaction';
import { hashOf } from '../platform/hashOf';
import { makeEntities } from './entities/makeEntities';
import { refOf } from './entities/names';
import { revisionOf } from './entities/toEntity';
import { locationOf, namesOf, type DiscoveryContext } from './Project';
import { itemsTable, lockProject, projectsTable } from './records';

/** Makes and stores the entities of every project. Resolves to whether any has changed. */
export async function publishEntities(
  context: DiscoveryContext,
  catalog: CatalogService,
  options: CatalogServiceRequestOptions,
): Promise<boolean> {
  const { db, clock, projects } = context;
  const names = namesOf(projects);
  const rows = sortBy(await itemsTable.find(db, { project: names }), 'id');
  const entities = await makeEntities(context, catalog, options, rows);
  const made = rows.map(row => {
    const entity = entities.get(row) ?? null;
    return { row, entity, entityHash: entity && revisionOf(entity) };
  });

  const outdated = (await projectsTable.find(db, { name: names })).flatMap(
    record => {
      const own = made.filter(({ row }) => row.project === record.name);
      const owner = projects.valid.get(record.name)?.owner ?? record.owner;
      const revision = hashOf([
        owner,
        own.map(({ row, entityHash }) => [row.id, entityHash, row.claim]),
      ]);
      return revision === record.revision
        ? []
        : { name: record.name, owner, revision, own };
    },
  );
  if (outdated.length === 0) {
    return false;
  }

  // All at once, since one project's entities name another's.
  await inTransaction(db, async tx => {
    for (const { own, ...project } of sortBy(outdated, 'name')) {
      await lockProject(tx, project);
      const changes = own
        .filter(({ row, entityHash }) => entityHash !== row.entityHash)
        .map(({ row, entity, entityHash }) => ({
          id: row.id,
          entity,
          entityHash,
          ...(entity ? { name: entity.metadata.name } : { declaredHash: null }),
        }));
      for (const batch of chunk(changes, BATCH_SIZE)) {
        await itemsTable.updateEach(tx, 'id', batch);
      }
      await projectsTable.update(
        tx,
        { name: project.name },
        { ...project, publishedAt: clock() },
      );
    }
  });
  return true;
}

/** What the catalog should hold, unless it holds that revision already. */
export async function readPublished(
  { db, projects }: DiscoveryContext,
  unless?: string,
): Promise<DiscoveredEntities> {
  const names = namesOf(projects);
  // Read first, so that the entities are never older than their revision.
  const records = await projectsTable.find(
    db,
    { name: names },
    'name',
    'revision',
  );
  const revision = hashOf(sortBy(records, 'name'));
  if (revision === unless) {
    return { revision, projects: null };
  }

  const rows = await itemsTable.read(
    itemsTable.where(db, { project: names }).whereNotNull('entity'),
    'project',
    'name',
    'entity',
    'claim',
  );
  const claimants = new Map(
    rows.map(row => [refOf(row.project, row.name!), row.claim?.entityRef]),
  );
  return {
    revision,
    projects: names.map(name => ({
      location: locationOf(name),
      entities: rows
        .filter(row => row.project === name && !row.claim)
        .map(({ entity }) => ({
          ...entity!,
          spec: {
            ...entity!.spec,
            dependsOn: uniq(
              entity!.spec.dependsOn.map(ref => claimants.get(ref) ?? ref),
            ),
          },
        })),
    })),
  };
}
