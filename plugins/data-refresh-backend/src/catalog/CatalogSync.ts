import type {
  AuditorService,
  AuthService,
} from '@backstage/backend-plugin-api';
import { ANNOTATION_LOCATION, type Entity } from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import { followsUpstream } from 'backstage-plugin-data-refresh-common';
import { inBatches } from '../platform/database/inBatches';
import { clearMark, getMark, setMark } from '../platform/database/marks';
import { HOUR } from '../platform/time';
import {
  findDashboards,
  type DashboardRecord,
} from '../verdict/dashboards/DashboardRecord';
import { reconcile } from '../verdict/status/reconcile';
import type { CatalogContext } from './CatalogContext';
import { DASHBOARD_FILTER, REF_FIELDS } from './catalogQuery';
import {
  createDeclarationReader,
  dependsOn,
  type Declaration,
} from './declaration';
import { removeDashboards } from './removeDashboards';
import { saveDashboards, type OnNewVersions } from './saveDashboards';
import { judgeFollowers, readUpstreams, saveUpstreams } from './upstreams';

const FIELDS = [
  ...REF_FIELDS,
  'metadata.title',
  'metadata.links',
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
}

/** Keeps the dashboards in step with the catalog, writing only what changed. */
export class CatalogSync {
  private readonly readDeclaration: (entity: Entity) => Declaration;

  constructor(
    private readonly context: CatalogContext,
    private readonly services: {
      auditor: AuditorService;
      auth: AuthService;
      catalog: CatalogService;
    },
    private readonly onNewVersions: OnNewVersions,
  ) {
    this.readDeclaration = createDeclarationReader(context);
  }

  /** Rejects if the catalog cannot be read in full, having removed nothing. */
  async sync(): Promise<void> {
    const { auth, catalog } = this.services;
    const options = { credentials: await auth.getOwnServiceCredentials() };
    const stored = await findDashboards(
      this.context.db,
      {},
      'id',
      'entityRef',
      'hash',
    );
    const rows = stored.filter(({ hash }) => hash !== '');
    const reading: Reading = {
      listed: new Map(rows.map(row => [row.entityRef, row])),
      dependsOn: new Map(),
      followers: [],
    };
    const unseen = (): Stored[] =>
      rows.filter(row => !reading.dependsOn.has(row.entityRef));

    const query = { filter: DASHBOARD_FILTER, fields: FIELDS };
    for await (const page of catalog.streamEntities(query, options)) {
      await this.take(page, reading);
    }
    // A listing can skip an entity that moves while it is paged through.
    const entityRefs = unseen().map(row => row.entityRef);
    if (entityRefs.length > 0) {
      const { items } = await catalog.getEntitiesByRefs(
        { entityRefs, fields: FIELDS },
        options,
      );
      await this.take(items, reading);
    }

    const upstreams = await readUpstreams(catalog, options, reading.dependsOn);
    const gone = unseen();
    // While most dashboards are missing, so is most of what they depend on.
    if (await this.mayRemove(gone.length, rows.length)) {
      await this.remove(gone);
      await this.save(judgeFollowers(reading.followers, upstreams), reading);
      await saveUpstreams(this.context, upstreams);
    }
  }

  private async take(
    entities: (Entity | undefined)[],
    reading: Reading,
  ): Promise<void> {
    const declarations: Declaration[] = [];
    for (const entity of entities) {
      if (entity?.spec?.refresh !== undefined) {
        const declaration = this.readDeclaration(entity);
        reading.dependsOn.set(declaration.record.entityRef, dependsOn(entity));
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
      (tx, batch) =>
        saveDashboards(this.context, tx, batch, this.onNewVersions),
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
