/**
 * Links an entity to dashboards: entity refs separated by commas, by default
 * of kind `resource` in the entity's own namespace.
 *
 * @public
 */
export const DASHBOARDS_ANNOTATION = 'data-refresh/dashboards';

/** The relations through which dashboards appear on another entity's page. */
export const DASHBOARD_RELATIONS: readonly string[] = [
  'ownerOf',
  'parentOf',
  'hasPart',
  'dependsOn',
];
