import { RELATION_OWNED_BY, type Entity } from '@backstage/catalog-model';
import { chunk, compact, isEqual } from 'lodash';
import type { Placement, Placer } from '../catalog/Placement';
import { BATCH_SIZE } from '../platform/database/inBatches';
import { setMark } from '../platform/database/marks';
import { inTransaction } from '../platform/database/transaction';
import { hasCome, MINUTE } from '../platform/time';
import { CATALOG_PATIENCE } from '../verdict/dashboards/absence';
import {
  findDashboards,
  itemKeyOf,
  type ItemKey,
} from '../verdict/dashboards/DashboardRecord';
import { findListedOrMissing } from '../verdict/dashboards/findListed';
import { checkDeadline } from '../verdict/status/deadlines';
import { claimBy, claimsOf, decideClaims } from './claims';
import { refOf } from './entities/names';
import {
  ID_ANNOTATION,
  REVISION_ANNOTATION,
  revisionOf,
} from './entities/toEntity';
import { locationOf, namesOf, type DiscoveryContext } from './Project';
import {
  itemsTable,
  lockProject,
  projectsTable,
  type Claim,
  type ItemRecord,
} from './records';

type Item = Omit<ItemRecord, 'item' | 'itemHash' | 'neverOn'>;

/** Ends before a missing dashboard counts as gone, so that nobody is told of it. */
const AWAITED_FOR = CATALOG_PATIENCE - 5 * MINUTE;

/** Some items of a project have come back from the catalog, new or changed. */
export type OnDeclared = (project: string) => Promise<void>;

/**
 * Matches the entities of one pass over the catalog to what has been discovered.
 * An entity counts as discovered only if it has a project's location, which the
 * catalog lets no file give itself, and the ref and id of one of its items.
 */
export class ItemPlacer implements Placer {
  readonly fields = [ID_ANNOTATION, REVISION_ANNOTATION].map(
    key => `metadata.annotations.${key}`,
  );

  private readonly byRef: Map<string, Item>;
  private readonly keys: Set<string>;
  private readonly holders: Set<string | undefined>;
  /** The entities that make or have made a claim. */
  private readonly waiting = new Map<string, Entity>();
  /** The revision of each item that has been declared. */
  private readonly declared = new Map<Item, string | null>();

  private constructor(
    private readonly context: DiscoveryContext,
    private readonly onDeclared: OnDeclared,
    private readonly items: Item[],
    private readonly owners: ReadonlyMap<string, string>,
  ) {
    this.byRef = new Map(
      items.map(item => [refOf(item.project, item.name!), item]),
    );
    this.keys = new Set(items.map(itemKeyOf));
    this.holders = new Set(items.map(item => item.claim?.entityRef));
  }

  static async create(
    context: DiscoveryContext,
    onDeclared: OnDeclared,
  ): Promise<ItemPlacer> {
    const { db, projects } = context;
    const names = namesOf(projects);
    const rows = await itemsTable.find(
      db,
      { project: names },
      'id',
      'project',
      'itemId',
      'name',
      'entity',
      'entityHash',
      'declaredHash',
      'claim',
    );
    const records = await projectsTable.find(db, { name: names });
    const owners = new Map(
      records.map(({ name, owner }) => [
        name,
        projects.valid.get(name)?.owner ?? owner,
      ]),
    );
    const items = rows.filter(row => row.entity);
    return new ItemPlacer(context, onDeclared, items, owners);
  }

  place(entity: Entity): Placement | undefined {
    const { entityRef, location } = claimBy(entity);
    if (location.startsWith(locationOf(''))) {
      const item = this.byRef.get(entityRef);
      if (
        !item ||
        item.claim ||
        location !== locationOf(item.project) ||
        entity.metadata.annotations?.[ID_ANNOTATION] !== item.itemId
      ) {
        // The provider is about to remove or replace it.
        return undefined;
      }
      this.declared.set(item, revisionOf(entity));
      return this.placementOf(item, entity);
    }
    if (claimsOf(entity) !== undefined || this.holders.has(entityRef)) {
      this.waiting.set(entityRef, entity);
      return undefined;
    }
    return { entity };
  }

  isWaiting(entityRef: string): boolean {
    return this.waiting.has(entityRef);
  }

  isDropped(dashboard: ItemKey): boolean {
    return dashboard.project !== null && !this.keys.has(itemKeyOf(dashboard));
  }

  async settleClaims({
    keepMissing,
  }: {
    keepMissing: boolean;
  }): Promise<Placement[][]> {
    const waiting = [...this.waiting.values()];
    const isMissing = (claim: Claim): boolean =>
      !this.waiting.has(claim.entityRef);
    const decided = decideClaims(
      this.context.projects,
      this.items,
      waiting.filter(entity => claimsOf(entity) !== undefined),
      claim => keepMissing && isMissing(claim),
    );

    const claims = new Map<Item, Claim>();
    const claimants: Placement[] = [];
    const others: Placement[] = [];
    for (const entity of waiting) {
      const outcome = decided.get(entity);
      if (typeof outcome === 'object') {
        claims.set(outcome, claimBy(entity));
        this.declared.set(outcome, outcome.entityHash);
        claimants.push(this.placementOf(outcome, entity, outcome.entity!));
      } else {
        const path = 'spec.refresh.claims';
        const problem = outcome ? { path, message: outcome } : undefined;
        others.push({ entity, problem });
      }
    }

    const awaited = await this.findAwaitedHolders();
    const staysMissing = (item: Item): boolean =>
      !!item.claim &&
      isMissing(item.claim) &&
      (keepMissing || (!claims.has(item) && awaited.has(item.claim.entityRef)));
    const changed = this.items.filter(
      item =>
        !isEqual(item.claim, claims.get(item) ?? null) && !staysMissing(item),
    );
    for (const item of changed) {
      item.claim = claims.get(item) ?? null;
      item.declaredHash = null;
    }
    await this.update(changed, ({ claim }) => ({ claim, declaredHash: null }));
    // An item leaves its claimant's ref before that is declared as anything else.
    return [await this.findReturning(), claimants, others];
  }

  claimantOf(entityRef: string): string | undefined {
    return this.byRef.get(entityRef)?.claim?.entityRef;
  }

  async finish(): Promise<void> {
    const { db, clock, logger } = this.context;
    const arrived = [...this.declared]
      .filter(([item, revision]) => revision !== item.declaredHash)
      .map(([item]) => item);
    for (const [project, items] of Map.groupBy(arrived, item => item.project)) {
      try {
        await this.onDeclared(project);
        await this.update(items, item => ({
          declaredHash: this.declared.get(item),
        }));
      } catch (error) {
        logger.error(
          `Could not apply what project ${project} had kept: ${error}`,
        );
      }
    }
    if (this.owners.size > 0) {
      // Claims, owners and taken names follow from the catalog.
      await setMark(db, 'entities_outdated', clock());
    }
  }

  private placementOf(item: Item, entity: Entity, claimed?: Entity): Placement {
    const { project, itemId } = item;
    const projectOwner = this.owners.get(project)!;
    const { dependsOn } = item.entity!.spec;
    const { scansPerDay = 0 } = this.context.projects.valid.get(project) ?? {};
    return {
      entity,
      item: { project, itemId, projectOwner, scansPerDay, dependsOn, claimed },
    };
  }

  /** A file that the catalog loses for a moment must not take its failed checks with it. */
  private async findAwaitedHolders(): Promise<Set<string>> {
    const { db, clock } = this.context;
    const now = clock();
    const entityRef = compact([...this.holders]).filter(
      ref => !this.waiting.has(ref),
    );
    const missing =
      entityRef.length > 0 ? await findListedOrMissing(db, { entityRef }) : [];
    return new Set(
      missing
        .filter(
          ({ status }) =>
            hasCome(checkDeadline(status), now) &&
            now < (status.removedAt ?? now) + AWAITED_FOR,
        )
        .map(({ dashboard }) => dashboard.entityRef),
    );
  }

  /** When a claim ends, the item stays monitored while its own entity is on its way back to the catalog. */
  private async findReturning(): Promise<Placement[]> {
    const absent = this.items.filter(
      item => !item.claim && !item.declaredHash && !this.declared.has(item),
    );
    const placements: Placement[] = [];
    for (const [project, items] of Map.groupBy(absent, item => item.project)) {
      const dashboards = await findDashboards(
        this.context.db,
        { project },
        'itemId',
        'hash',
      );
      const listed = new Set(dashboards.map(each => each.hash && each.itemId));
      for (const item of items.filter(each => listed.has(each.itemId))) {
        const targetRef = item.entity!.spec.owner;
        const relations = [{ type: RELATION_OWNED_BY, targetRef }];
        placements.push(this.placementOf(item, { ...item.entity!, relations }));
      }
    }
    return placements;
  }

  private async update(
    items: Item[],
    changesOf: (item: Item) => Partial<ItemRecord>,
  ): Promise<void> {
    for (const [name, own] of Map.groupBy(items, item => item.project)) {
      await inTransaction(this.context.db, async tx => {
        await lockProject(tx, { name, owner: this.owners.get(name)! });
        for (const batch of chunk(own, BATCH_SIZE)) {
          await itemsTable.updateEach(
            tx,
            'id',
            batch.map(item => ({ ...changesOf(item), id: item.id })),
          );
        }
      });
    }
  }
}
