import {
  CATALOG_FILTER_EXISTS,
  type EntityFilterQuery,
} from '@backstage/catalog-client';
import type { Entity } from '@backstage/catalog-model';
import type {
  CatalogService,
  CatalogServiceRequestOptions,
} from '@backstage/plugin-catalog-node';

/**
 * Finds every entity that may have a `spec.refresh`. The catalog indexes only
 * leaves, so this asks for several: a misspelt key must not hide a dashboard.
 */
export const DASHBOARD_FILTER: EntityFilterQuery = [
  { 'spec.type': 'dashboard' },
  ...[
    'spec.refresh',
    'spec.refresh.claims',
    'spec.refresh.source',
    'spec.refresh.schedule',
    'spec.refresh.schedule.every',
    'spec.refresh.schedule.times',
    'spec.refresh.schedule.cron',
    'spec.refresh.checks.name',
    'spec.refresh.tables',
    'spec.refresh.datasets.name',
    'spec.refresh.datasets.sql',
  ].map(key => ({ [key]: CATALOG_FILTER_EXISTS })),
];

/** The fields that make up an entity's ref. */
export const REF_FIELDS = ['kind', 'metadata.namespace', 'metadata.name'];

/** Reads some fields of each entity. Undefined where the catalog has no such entity. */
export type GetEntities = (
  entityRefs: string[],
  fields: string[],
) => Promise<(Entity | undefined)[]>;

export function entityGetter(
  catalog: CatalogService,
  options: CatalogServiceRequestOptions,
): GetEntities {
  return async (entityRefs, fields) =>
    (await catalog.getEntitiesByRefs({ entityRefs, fields }, options)).items;
}
