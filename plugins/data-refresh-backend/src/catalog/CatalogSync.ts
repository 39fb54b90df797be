import type {
  AuditorService,
  AuthService,
} from '@backstage/backend-plugin-api';
import {
  ANNOTATION_LOCATION,
  RELATION_DEPENDS_ON,
  type Entity,
} from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import { followsUpstream } from 'backstage-plugin-data-refresh-common/internal';
import { isEqual, partition, remove, union } from 'lodash';
import { inBatches } from '../platform/database/inBatches';
import {
  findDashboards,
  type DashboardRecord,
} from '../verdict/dashboards/DashboardRecord';
import { reconcile } from '../verdict/status/reconcile';
import type { CatalogContext } from './CatalogContext';
import { CatalogDigest } from './CatalogDigest';
import { CatalogErrors, ERROR_FIELDS, type FoundError } from './CatalogErrors';
import {
  DASHBOARD_FILTER,
  entityGetter,
  REF_FIELDS,
  type GetEntities,
} from './catalogQuery';
import {
  createDeclarationReader,
  dependsOn,
  TRAITS,
  type Declaration,
} from './declaration';
import { mayRemove } from './mayRemove';
import { identityOf } from './ownership';
import type { Placement, Placer } from './Placement';
import { removeDashboards } from './removeDashboards';
import { saveDashboards } from './saveDashboards';
import type { SyncListeners } from './SyncListeners';
import {
  readTableLinks,
  type Queries,
  type TableFacts,
} from './tables/readTableLinks';
import { judgeFollowers, readLinks, saveLinks } from './upstreams';

const FIELDS = [
  ...REF_FIELDS,
  ...ERROR_FIELDS,
  'metadata.etag',
  'metadata.title',
  'metadata.links',
  'metadata.tags',
  `metadata.annotations.${ANNOTATION_LOCATION}`,
  'relations',
  'spec',
];

/** A declaration is stored again when one of these differs. */
const COMPARED = ['hash', ...TRAITS] as const;

type Stored = Pick<
  DashboardRecord,
  'id' | 'entityRef' | (typeof COMPARED)[number]
>;

/** What one pass over the catalog has gathered. */
interface Reading {
  placer: Placer;
  listed: Map<string, Stored>;
  /** The identity of each that has been declared. */
  declared: Set<string>;
  dependsOn: Map<string, string[]>;
  queries: Map<string, Queries>;
  /** Those with `deadline: upstream`. */
  readers: Set<string>;
  /** Those that run after upstream, which cannot be judged until all are known. */
  followers: Declaration[];
  findError(entity: Entity): Promise<FoundError | undefined>;
  errors: Map<string, FoundError | undefined>;
}

/** A claimed entity has left the catalog, and what depends on it depends on its claimant instead. */
function throughClaims(getEntities: GetEntities, placer: Placer): GetEntities {
  return async (entityRefs, fields) =>
    (await getEntities(entityRefs, fields)).map((entity, index) => {
      const targetRef = placer.claimantOf(entityRefs[index]);
      const relations = [{ type: RELATION_DEPENDS_ON, targetRef }];
      return targetRef ? ({ relations } as Entity) : entity;
    });
}

/** Keeps the dashboards in step with the catalog, writing only what changed. */
export class CatalogSync {
  private readonly readDeclaration: (placement: Placement) => Declaration;
  private readonly errors: CatalogErrors;

  constructor(
    private readonly context: CatalogContext,
    private readonly services: {
      auditor: AuditorService;
      auth: AuthService;
      catalog: CatalogService;
    },
    private readonly listeners: SyncListeners,
    private readonly tableFacts: TableFacts,
  ) {
    this.readDeclaration = createDeclarationReader(context);
    this.errors = new CatalogErrors(context, services.catalog, listeners);
  }

  /** Rejects if the catalog's listing cannot be read in full, having removed nothing. */
  async sync(placer: Placer): Promise<void> {
    const { context } = this;
    const { auth, catalog } = this.services;
    const options = { credentials: await auth.getOwnServiceCredentials() };
    const getEntities = entityGetter(catalog, options);

    const stored = await findDashboards(
      context.db,
      { setAside: false },
      'id',
      'entityRef',
      ...COMPARED,
    );
    const rows = stored.filter(({ hash }) => hash !== '');
    const reading: Reading = {
      placer,
      declared: new Set(),
      listed: new Map(rows.map(row => [row.entityRef, row])),
      dependsOn: new Map(),
      queries: new Map(),
      readers: new Set(),
      followers: [],
      findError: await this.errors.createFinder(options),
      errors: new Map(),
    };
    const isUnseen = (row: Stored): boolean =>
      !reading.dependsOn.has(row.entityRef) &&
      !reading.declared.has(identityOf(row)) &&
      !placer.isWaiting(row.entityRef);

    const fields = [...FIELDS, ...placer.fields];
    const query = { filter: DASHBOARD_FILTER, fields };
    const digest = new CatalogDigest();
    for await (const page of catalog.streamEntities(query, options)) {
      digest.add(page);
      await this.take(page, reading);
    }
    await digest.save(context.db);
    // A listing can skip an entity that moves while it is paged through.
    const entityRefs = rows.filter(isUnseen).map(row => row.entityRef);
    if (entityRefs.length > 0) {
      await this.take(await getEntities(entityRefs, fields), reading);
    }

    // Items that a project has dropped do not count towards suspecting that the catalog is being rebuilt.
    const [dropped, expected] = partition(rows, row => placer.isDropped(row));
    const missing = expected.filter(isUnseen).length;
    const keepMissing = !(await mayRemove(context, missing, expected.length));
    for (const placements of await placer.settleClaims({ keepMissing })) {
      await this.declare(placements, reading);
    }
    // Forget the entities that this pass declared before it found them to be claimed.
    [...reading.dependsOn.keys()]
      .filter(ref => placer.claimantOf(ref))
      .forEach(ref => reading.dependsOn.delete(ref));
    remove(reading.followers, each => placer.claimantOf(each.record.entityRef));
    await this.remove((keepMissing ? dropped : rows).filter(isUnseen));
    const links = await readLinks(
      context,
      throughClaims(getEntities, placer),
      {
        ...reading,
        followers: reading.followers.map(({ record }) => record.entityRef),
        joined: await readTableLinks(context, this.tableFacts, reading.queries),
      },
      stored.filter(isUnseen),
    );
    await this.save(
      judgeFollowers(reading.followers, links.upstreams),
      reading,
    );
    await saveLinks(context, links);
    await this.errors.save(reading.errors);
    await placer.finish();
  }

  private take(
    entities: (Entity | undefined)[],
    reading: Reading,
  ): Promise<void> {
    const placements = entities.flatMap(entity =>
      entity?.spec?.refresh === undefined
        ? []
        : (reading.placer.place(entity) ?? []),
    );
    return this.declare(placements, reading);
  }

  private async declare(
    placements: Placement[],
    reading: Reading,
  ): Promise<void> {
    const declarations: Declaration[] = [];
    for (const placement of placements) {
      const { entity, item } = placement;
      const declaration = this.readDeclaration(placement);
      const { entityRef } = declaration.record;
      reading.declared.add(identityOf(declaration.record));
      reading.dependsOn.set(
        entityRef,
        union(dependsOn(entity), item?.dependsOn),
      );
      reading.errors.set(entityRef, await reading.findError(entity));
      const { source, datasets = [], deadline } = declaration.definition ?? {};
      if (source && datasets.length > 0) {
        const { owner } = declaration.record;
        reading.queries.set(entityRef, { source, datasets, owner });
      }
      if (deadline === 'upstream') {
        reading.readers.add(entityRef);
      }
      const waits = followsUpstream(declaration.definition?.schedule);
      (waits ? reading.followers : declarations).push(declaration);
    }
    await this.save(declarations, reading);
  }

  private async save(
    declarations: Declaration[],
    { listed }: Reading,
  ): Promise<void> {
    const changed = declarations.filter(({ record }) =>
      COMPARED.some(
        key => !isEqual(listed.get(record.entityRef)?.[key], record[key]),
      ),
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
