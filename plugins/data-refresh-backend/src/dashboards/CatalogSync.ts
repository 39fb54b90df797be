import type {
  AuditorService,
  AuthService,
} from '@backstage/backend-plugin-api';
import { ANNOTATION_LOCATION, type Entity } from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import type { Context } from '../Context';
import { inBatches } from '../database/inBatches';
import { clearMark, getMark, setMark } from '../database/marks';
import { HOUR } from '../time';
import { DASHBOARD_FILTER, REF_FIELDS } from './catalogQuery';
import { createDeclarationReader, type Declaration } from './declaration';
import { removeDashboards } from './removeDashboards';
import { saveDashboards } from './saveDashboards';

const FIELDS = [
  ...REF_FIELDS,
  'metadata.title',
  'metadata.links',
  `metadata.annotations.${ANNOTATION_LOCATION}`,
  'relations',
  'spec',
];

interface Listed {
  id: number;
  entity_ref: string;
  hash: string;
}

/** Keeps the dashboards in step with the catalog, writing only what changed. */
export class CatalogSync {
  private readonly readDeclaration: (entity: Entity) => Declaration;

  constructor(
    private readonly context: Context,
    private readonly services: {
      auditor: AuditorService;
      auth: AuthService;
      catalog: CatalogService;
    },
  ) {
    this.readDeclaration = createDeclarationReader(context);
  }

  /** Rejects if the catalog cannot be read in full, having removed nothing. */
  async sync(): Promise<void> {
    const { auth, catalog } = this.services;
    const options = { credentials: await auth.getOwnServiceCredentials() };
    const listed = await this.context
      .db('dashboards')
      .whereNot({ hash: '' })
      .select<Listed[]>('id', 'entity_ref', 'hash');
    const unseen = new Map(listed.map(row => [row.entity_ref, row]));

    const query = { filter: DASHBOARD_FILTER, fields: FIELDS };
    for await (const page of catalog.streamEntities(query, options)) {
      await this.save(page, unseen);
    }
    if (unseen.size > 0) {
      // A listing can skip an entity that moves while it is paged through.
      const byRefs = { entityRefs: [...unseen.keys()], fields: FIELDS };
      const { items } = await catalog.getEntitiesByRefs(byRefs, options);
      await this.save(items, unseen);
    }
    if (await this.mayRemove(unseen.size, listed.length)) {
      await this.remove([...unseen.values()]);
    }
  }

  private async save(
    entities: (Entity | undefined)[],
    unseen: Map<string, Listed>,
  ): Promise<void> {
    const changed: Declaration[] = [];
    for (const entity of entities) {
      if (entity?.spec?.refresh !== undefined) {
        const declaration = this.readDeclaration(entity);
        const { entityRef, hash } = declaration.record;
        if (unseen.get(entityRef)?.hash !== hash) {
          changed.push(declaration);
        }
        unseen.delete(entityRef);
      }
    }

    const saved = await inBatches(
      this.context,
      changed,
      ({ record }) => `store ${record.entityRef}`,
      (tx, batch) => saveDashboards(this.context, tx, batch),
    );
    const entityRefs = saved.map(({ record }) => record.entityRef);
    await this.audit('declare', entityRefs);
  }

  private async remove(gone: Listed[]): Promise<void> {
    const removed = await inBatches(
      this.context,
      gone,
      row => `remove ${row.entity_ref}`,
      (tx, batch) => {
        const ids = batch.map(row => row.id);
        return removeDashboards(this.context, tx, ids);
      },
    );
    const entityRefs = removed.map(row => row.entity_ref);
    await this.audit('remove', entityRefs);
  }

  /** A catalog that is being rebuilt looks like most dashboards leaving at once. */
  private async mayRemove(gone: number, total: number): Promise<boolean> {
    const { db, clock, logger } = this.context;
    const mark = 'mass_removal_first_seen';
    if (total >= 10 && gone > total / 2) {
      const firstSeen = await getMark(db, mark);
      if (firstSeen === null) {
        await setMark(db, mark, clock());
        logger.warn(
          `${gone} of ${total} dashboards are missing from the catalog. They will be removed if that holds for an hour.`,
        );
      }
      if (firstSeen === null || clock() - firstSeen < HOUR) {
        return false;
      }
    }
    await clearMark(db, mark);
    return true;
  }

  private async audit(actionType: string, entityRefs: string[]): Promise<void> {
    if (entityRefs.length > 0) {
      const event = await this.services.auditor.createEvent({
        eventId: 'dashboard-mutate',
        severityLevel: 'medium',
        meta: { actionType, entityRefs },
      });
      await event.success();
    }
  }
}
