import {
  createApiFactory,
  createApiRef,
  discoveryApiRef,
  fetchApiRef,
} from '@backstage/core-plugin-api';
import {
  DataRefreshClient,
  type DataRefreshApi,
} from 'backstage-plugin-data-refresh-common';

/**
 * The client of the Data Refresh backend.
 *
 * @public
 */
export const dataRefreshApiRef = createApiRef<DataRefreshApi>({
  id: 'plugin.data-refresh.client',
});

export const dataRefreshApiFactory = createApiFactory({
  api: dataRefreshApiRef,
  deps: { discoveryApi: discoveryApiRef, fetchApi: fetchApiRef },
  factory: deps => new DataRefreshClient(deps),
});
