import { createBackendModule } from '@backstage/backend-plugin-api';
import { dataRefreshSourcesExtensionPoint } from 'backstage-plugin-data-refresh-node';
import { airbyteToolType } from './airbyteToolType';

/**
 * Adds the `airbyte` source type.
 *
 * @public
 */
export const dataRefreshModuleAirbyte = createBackendModule({
  pluginId: 'data-refresh',
  moduleId: 'airbyte',
  register(env) {
    env.registerInit({
      deps: { sources: dataRefreshSourcesExtensionPoint },
      async init({ sources }) {
        sources.addWatchedToolType(airbyteToolType);
      },
    });
  },
});
