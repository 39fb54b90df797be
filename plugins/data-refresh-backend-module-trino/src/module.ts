import { createBackendModule } from '@backstage/backend-plugin-api';
import { dataRefreshSourcesExtensionPoint } from 'backstage-plugin-data-refresh-node';
import { trinoSourceType } from './trinoSourceType';

/**
 * Adds the `trino` source type.
 *
 * @public
 */
export const dataRefreshModuleTrino = createBackendModule({
  pluginId: 'data-refresh',
  moduleId: 'trino',
  register(env) {
    env.registerInit({
      deps: { sources: dataRefreshSourcesExtensionPoint },
      async init({ sources }) {
        sources.addQuerySourceType(trinoSourceType);
      },
    });
  },
});
