import { createExtensionPoint } from '@backstage/backend-plugin-api';
import type { AlertChannelType } from './AlertChannelType';
import type { BlobStore } from './BlobStore';
import type { QuerySourceType } from './QuerySourceType';
import type { WatchedToolType } from './WatchedToolType';

export interface DataRefreshSourcesExtensionPoint {
  addQuerySourceType<TSettings>(type: QuerySourceType<TSettings>): void;
  addWatchedToolType<TSettings, TTarget>(
    type: WatchedToolType<TSettings, TTarget>,
  ): void;
}

/** Lets a backend module add source types. */
export const dataRefreshSourcesExtensionPoint =
  createExtensionPoint<DataRefreshSourcesExtensionPoint>({
    id: 'data-refresh.sources',
  });

export interface DataRefreshAlertsExtensionPoint {
  addChannelType<TSettings>(type: AlertChannelType<TSettings>): void;
}

/** Lets a backend module add channel types. */
export const dataRefreshAlertsExtensionPoint =
  createExtensionPoint<DataRefreshAlertsExtensionPoint>({
    id: 'data-refresh.alerts',
  });

export interface DataRefreshStorageExtensionPoint {
  setBlobStore(store: BlobStore): void;
}

/** Lets one backend module keep new snapshots outside the database. */
export const dataRefreshStorageExtensionPoint =
  createExtensionPoint<DataRefreshStorageExtensionPoint>({
    id: 'data-refresh.storage',
  });
