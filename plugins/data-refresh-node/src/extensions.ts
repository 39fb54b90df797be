import { createExtensionPoint } from '@backstage/backend-plugin-api';
import type { QuerySourceType } from './QuerySourceType';

export interface DataRefreshSourcesExtensionPoint {
  addQuerySourceType<TSettings>(type: QuerySourceType<TSettings>): void;
}

/** Lets a backend module add source types. */
export const dataRefreshSourcesExtensionPoint =
  createExtensionPoint<DataRefreshSourcesExtensionPoint>({
    id: 'data-refresh.sources',
  });
