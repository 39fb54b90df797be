import { createExtensionPoint } from '@backstage/backend-plugin-api';
import type { AlertChannelType } from './AlertChannelType';
import type { BlobStore } from './BlobStore';
import type { QuerySourceType } from './QuerySourceType';
import type { WatchedToolType } from './WatchedToolType';

/**
 * Takes the types that `dataRefresh.sources` can name.
 *
 * @public
 */
export interface DataRefreshSourcesExtensionPoint {
  addQuerySourceType<TSettings>(type: QuerySourceType<TSettings>): void;
  addWatchedToolType<TSettings, TTarget>(
    type: WatchedToolType<TSettings, TTarget>,
  ): void;
}

/**
 * Lets a backend module add source types.
 *
 * @public
 */
export const dataRefreshSourcesExtensionPoint =
  createExtensionPoint<DataRefreshSourcesExtensionPoint>({
    id: 'data-refresh.sources',
  });

/**
 * Takes the types that `dataRefresh.channels` can name.
 *
 * @public
 */
export interface DataRefreshAlertsExtensionPoint {
  addChannelType<TSettings>(type: AlertChannelType<TSettings>): void;
}

/**
 * Lets a backend module add channel types.
 *
 * @public
 */
export const dataRefreshAlertsExtensionPoint =
  createExtensionPoint<DataRefreshAlertsExtensionPoint>({
    id: 'data-refresh.alerts',
  });

/**
 * Takes the store for new snapshots.
 *
 * @public
 */
export interface DataRefreshStorageExtensionPoint {
  setBlobStore(store: BlobStore): void;
}

/**
 * Lets one backend module keep new snapshots outside the database.
 *
 * @public
 */
export const dataRefreshStorageExtensionPoint =
  createExtensionPoint<DataRefreshStorageExtensionPoint>({
    id: 'data-refresh.storage',
  });
