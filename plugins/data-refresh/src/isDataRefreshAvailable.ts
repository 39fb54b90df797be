import type { Entity } from '@backstage/catalog-model';
import {
  DASHBOARDS_ANNOTATION,
  DASHBOARD_RELATIONS,
} from 'backstage-plugin-data-refresh-common/internal';

/**
 * Whether an entity may have dashboards: it is one, links to some, or has a
 * relation that could lead to one. Only the backend knows for certain.
 *
 * @public
 */
export function isDataRefreshAvailable(entity: Entity): boolean {
  return Boolean(
    entity.spec?.refresh !== undefined ||
    entity.metadata.annotations?.[DASHBOARDS_ANNOTATION] ||
    entity.relations?.some(({ type }) => DASHBOARD_RELATIONS.includes(type)),
  );
}
