import { ENTITY_STATUS_CATALOG_PROCESSING_TYPE } from '@backstage/catalog-client';
import {
  ANNOTATION_LOCATION,
  ANNOTATION_ORIGIN_LOCATION,
  stringifyEntityRef,
  type Entity,
} from '@backstage/catalog-model';
import type { AlphaEntity } from '@backstage/catalog-model/alpha';
import type {
  CatalogService,
  CatalogServiceRequestOptions,
} from '@backstage/plugin-catalog-node';
import { isEqual, truncate } from 'lodash';
import { LRUCache } from 'lru-cache';
import type { Context } from '../platform/Context';
import { inTransaction } from '../platform/database/transaction';
import { MINUTE } from '../platform/time';
import { CATALOG_PATIENCE } from '../verdict/dashboards/absence';
import {
  findDashboards,
  markCatalogErrorsTold,
  updateDashboards,
  type CatalogError,
} from '../verdict/dashboards/DashboardRecord';
import { reconcileAll } from '../verdict/status/reconcile';
import { REF_FIELDS } from './catalogQuery';
import type { SyncListeners } from './SyncListeners';

/** The fields of an entity that say whether the catalog can process it. */
export const ERROR_FIELDS = [
  'status.items',
  `metadata.annotations.${ANNOTATION_ORIGIN_LOCATION}`,
];

export type FoundError = Omit<CatalogError, 'since'>;

/** Any other error, such as a host that does not answer, may pass by itself. */
const SYNTAX_ERROR = /YAML error at|Failed to parse YAML at/;

function errorOf(entity: AlphaEntity): FoundError | undefined {
  const item = entity.status?.items?.find(
    each =>
      each.type === ENTITY_STATUS_CATALOG_PROCESSING_TYPE &&
      each.level === 'error',
  );
  if (!item) {
    return undefined;
  }
  // The further lines quote the file, which may be another team's.
  const [line] = String(item.message).split('\n');
  return {
    entityRef: stringifyEntityRef(entity),
    message: truncate(line.replace(/:$/, ''), { length: 500 }),
  };
}

function originOf({ metadata }: Entity): string | undefined {
  return metadata.annotations?.[ANNOTATION_ORIGIN_LOCATION];
}

/**
 * Finds the dashboards whose edits have no effect. When the catalog cannot
 * process an entity, it keeps the last good version of that entity, and of every
 * file that the entity lists if it is a Location.
 */
export class CatalogErrors {
  /** The Locations that list each file. Asking takes one request a file. */
  private readonly parents: LRUCache<string, string[]>;

  constructor(
    private readonly context: Context,
    private readonly catalog: CatalogService,
    private readonly listeners: SyncListeners,
  ) {
    this.parents = new LRUCache({
      max: 20_000,
      ttl: 10 * MINUTE,
      ttlResolution: 0,
      perf: { now: context.clock },
    });
  }

  /** Reads the Locations, and makes the function that gives a dashboard's error. */
  async createFinder(
    options: CatalogServiceRequestOptions,
  ): Promise<(entity: Entity) => Promise<FoundError | undefined>> {
    const errors = new Map<string, FoundError>();
    const origins = new Set<string | undefined>();
    // The catalog cannot filter by status.
    const query = {
      filter: { kind: 'Location' },
      fields: [...REF_FIELDS, ...ERROR_FIELDS],
    };
    for await (const page of this.catalog.streamEntities(query, options)) {
      for (const location of page) {
        const error = errorOf(location);
        if (error) {
          errors.set(error.entityRef, error);
          origins.add(originOf(location));
        }
      }
    }

    return async entity => {
      const parents = origins.has(originOf(entity))
        ? await this.parentsOf(entity, options)
        : [];
      // One Location that works keeps the file up to date.
      const frozen =
        parents.length > 0 && parents.every(ref => errors.has(ref));
      return frozen ? errors.get(parents[0]) : errorOf(entity);
    };
  }

  /** Stores the errors of the listed dashboards, and has each owner told once. */
  async save(
    found: ReadonlyMap<string, FoundError | undefined>,
  ): Promise<void> {
    const { db, clock } = this.context;
    const now = clock();
    const rows = await findDashboards(
      db,
      { setAside: false },
      'id',
      'entityRef',
      'catalogError',
      'catalogErrorTold',
    );
    const changed = new Map<number, CatalogError | null>();
    const toTell: number[] = [];
    for (const row of rows.filter(each => found.has(each.entityRef))) {
      const latest = found.get(row.entityRef);
      const error = latest
        ? { ...latest, since: row.catalogError?.since ?? now }
        : null;
      if (!isEqual(error, row.catalogError)) {
        changed.set(row.id, error);
      }
      if (
        error &&
        !row.catalogErrorTold &&
        (SYNTAX_ERROR.test(error.message) ||
          now - error.since >= CATALOG_PATIENCE)
      ) {
        toTell.push(row.id);
      }
    }

    await reconcileAll(
      this.context,
      [...changed.keys()],
      'note the catalog error of',
      ({ tx, record }, ids) => {
        ids.forEach(id => record(id, { type: 'linked' }));
        return updateDashboards(
          tx,
          ids.map(id => {
            const catalogError = changed.get(id);
            return {
              id,
              catalogError,
              ...(!catalogError && { catalogErrorTold: false }),
            };
          }),
        );
      },
    );
    if (toTell.length > 0) {
      await inTransaction(db, async tx => {
        const dashboards = await markCatalogErrorsTold(tx, toTell);
        await this.listeners.onCatalogErrors(
          tx,
          dashboards.filter(each => each.catalogError),
        );
      });
    }
  }

  private async parentsOf(
    entity: Entity,
    options: CatalogServiceRequestOptions,
  ): Promise<string[]> {
    const entityRef = stringifyEntityRef(entity);
    const file =
      entity.metadata.annotations?.[ANNOTATION_LOCATION] ?? entityRef;
    let parents = this.parents.get(file);
    if (!parents) {
      const { items } = await this.catalog.getEntityAncestors(
        { entityRef },
        options,
      );
      parents = (
        items.find(each => stringifyEntityRef(each.entity) === entityRef)
          ?.parentEntityRefs ?? []
      ).toSorted();
      this.parents.set(file, parents);
    }
    return parents;
  }
}
