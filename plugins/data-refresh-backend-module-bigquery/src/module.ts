import { createBackendModule } from '@backstage/backend-plugin-api';
import { dataRefreshSourcesExtensionPoint } from 'backstage-plugin-data-refresh-node';
import { bigquerySourceType } from './bigquerySourceType';

/**
 * Adds the `bigquery` source type.
 *
 * @public
 */
export const dataRefreshModuleBigQuery = createBackendModule({
  pluginId: 'data-refresh',
  moduleId: 'bigquery',
  register(env) {
    env.registerInit({
      deps: { sources: dataRefreshSourcesExtensionPoint },
      async init({ sources }) {
        sources.addQuerySourceType(bigquerySourceType);
      },
    });
  },
});
