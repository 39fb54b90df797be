import type {
  AuditorService,
  AuthService,
} from '@backstage/backend-plugin-api';
import { ANNOTATION_LOCATION, type Entity } from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import { followsUpstream } from 'backstage-plugin-data-refresh-common';
import { inBatches } from '../platform/database/inBatches';

import {
  findDashboards,
  type DashboardRecord,
} from '../verdict/dashboards/DashboardRecord';
import { reconcile } from '../verdict/status/reconcile';
import type { CatalogContext } from './CatalogContext';
import { CatalogErrors, ERROR_FIELDS, type FoundError } from './CatalogErrors';
import { DASHBOARD_FILTER, REF_FIELDS } from './catalogQuery';
import {
  createDeclarationReader,
  dependsOn,
  type Declaration,
} from './declaration';
import type { GetEntities } from './intermediates';
import { mayRemove } from './mayRemove';
import { removeDashboards } from './removeDashboards';
import { saveDashboards } from './saveDashboards';
import type { SyncListeners } from './SyncListeners';
import { judgeFollowers, readLinks, saveLinks } from './upstreams';

const FIELDS = [
  ...REF_FIELDS,
  ...ERROR_FIELDS,
  'metadata.title',
  'metadata.links',
  'metadata.tags',
  `metadata.annotations.${ANNOTATION_LOCATION}`,
  'relations',
  'spec',
];

type Stored = Pick<DashboardRecord, 'id' | 'entityRef' | 'hash'>;

/** What one pass over the catalog has gathered. */
interface Reading {
  listed: Map<string, Stored>;
  dependsOn: Map<string, string[]>;
  /** Those that run after upstream, which cannot be judged until all are known. */
  followers: Declaration[];
  findError(entity: Entity): Promise<FoundError | undefined>;
  errors: Map<string, FoundError | undefined>;
}

/** Keeps the dashboards in step with the catalog, writing only what changed. */
export class CatalogSync {
  private readonly readDeclaration: (entity: Entity) => Declaration;
  private readonly errors: CatalogErrors;

  constructor(
    private readonly context: CatalogContext,
    private readonly services: {
      auditor: AuditorService;
      auth: AuthService;
      catalog: CatalogService;
    },
    private readonly listeners: SyncListeners,
  ) {
    this.readDeclaration = createDeclarationReader(context);
    this.errors = new CatalogErrors(context, services.catalog, listeners);
  }

  /** Rejects if the catalog's listing cannot be read in full, having removed nothing. */
  async sync(): Promise<void> {
    const { context } = this;
    const { auth, catalog } = this.services;
    const options = { credentials: await auth.getOwnServiceCredentials() };
    const getEntities: GetEntities = async (entityRefs, fields) =>
      (await catalog.getEntitiesByRefs({ entityRefs, fields }, options)).items;

    const stored = await findDashboards(
      context.db,
      { setAside: false },
      'id',
      'entityRef',
      'hash',
    );
    const rows = stored.filter(({ hash }) => hash !== '');
    const reading: Reading = {
      listed: new Map(rows.map(row => [row.entityRef, row])),
      dependsOn: new Map(),
      followers: [],
      findError: await this.errors.createFinder(options),
      errors: new Map(),
    };
    const isUnseen = (row: Stored): boolean =>
      !reading.dependsOn.has(row.entityRef);

    const query = { filter: DASHBOARD_FILTER, fields: FIELDS };
    for await (const page of catalog.streamEntities(query, options)) {
      await this.take(page, reading);
    }
    // A listing can skip an entity that moves while it is paged through.
    const entityRefs = rows.filter(isUnseen).map(row => row.entityRef);
    if (entityRefs.length > 0) {
      await this.take(await getEntities(entityRefs, FIELDS), reading);
    }

    const missing = rows.filter(isUnseen);
    if (await mayRemove(context, missing.length, rows.length)) {
      await this.remove(missing);
    }
    const links = await readLinks(
      context,
      getEntities,
      reading.dependsOn,
      stored.filter(isUnseen),
    );
    await this.save(
      judgeFollowers(reading.followers, links.upstreams),
      reading,
    );
    await saveLinks(context, links);
    await this.errors.save(reading.errors);
  }

  private async take(
    entities: (Entity | undefined)[],
    reading: Reading,
  ): Promise<void> {
    const declarations: Declaration[] = [];
    for (const entity of entities) {
      if (entity?.spec?.refresh !== undefined) {
        const declaration = this.readDeclaration(entity);
        const { entityRef } = declaration.record;
        reading.dependsOn.set(entityRef, dependsOn(entity));
        reading.errors.set(entityRef, await reading.findError(entity));
        const waits = followsUpstream(declaration.definition?.schedule);
        (waits ? reading.followers : declarations).push(declaration);
      }
    }
    await this.save(declarations, reading);
  }

  private async save(
    declarations: Declaration[],
    { listed }: Reading,
  ): Promise<void> {
    const changed = declarations.filter(
      ({ record }) => listed.get(record.entityRef)?.hash !== record.hash,
    );
    const saved = await inBatches(
      this.context,
      changed,
      ({ record }) => `store ${record.entityRef}`,
      (tx, batch) => saveDashboards(this.context, tx, batch, this.listeners),
    );
    const entityRefs = saved.map(({ record }) => record.entityRef);
    await this.audit('declare', entityRefs);
  }

  private async remove(gone: Stored[]): Promise<void> {
    const removed = await inBatches(
      this.context,
      gone,
      row => `remove ${row.entityRef}`,
      (tx, batch) => {
        const ids = batch.map(row => row.id);
        return reconcile(this.context, tx, ids, locked =>
          removeDashboards(locked, ids),
        );
      },
    );
    const entityRefs = removed.map(row => row.entityRef);
    await this.audit('remove', entityRefs);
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
