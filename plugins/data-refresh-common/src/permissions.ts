import { RESOURCE_TYPE_CATALOG_ENTITY } from '@backstage/plugin-catalog-common/alpha';
import { createPermission } from '@backstage/plugin-permission-common';

/**
 * Read a dashboard's snapshots and the details of its errors.
 *
 * @public
 */
export const dataRefreshDataReadPermission = createPermission({
  name: 'data-refresh.data.read',
  attributes: { action: 'read' },
  resourceType: RESOURCE_TYPE_CATALOG_ENTITY,
});

/**
 * Start and cancel a dashboard's runs, see their warnings, acknowledge and
 * mute.
 *
 * @public
 */
export const dataRefreshRunPermission = createPermission({
  name: 'data-refresh.run',
  attributes: { action: 'update' },
  resourceType: RESOURCE_TYPE_CATALOG_ENTITY,
});

/**
 * Change a dashboard's settings, make its keys, and publish past a blocking
 * check.
 *
 * @public
 */
export const dataRefreshManagePermission = createPermission({
  name: 'data-refresh.manage',
  attributes: { action: 'update' },
  resourceType: RESOURCE_TYPE_CATALOG_ENTITY,
});

/**
 * See runners and plans, suspend plans, and test sources.
 *
 * @public
 */
export const dataRefreshAdminPermission = createPermission({
  name: 'data-refresh.admin',
  attributes: { action: 'update' },
});

/**
 * Every permission that the plugin asks about.
 *
 * @public
 */
export const dataRefreshPermissions = [
  dataRefreshDataReadPermission,
  dataRefreshRunPermission,
  dataRefreshManagePermission,
  dataRefreshAdminPermission,
];
