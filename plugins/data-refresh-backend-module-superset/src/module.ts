import { createBackendModule } from '@backstage/backend-plugin-api';
import { dataRefreshSourcesExtensionPoint } from 'backstage-plugin-data-refresh-node';
import { supersetToolType } from './supersetToolType';

/**
 * Adds the `superset` source type.
 *
 * @public
 */
export const dataRefreshModuleSuperset = createBackendModule({
  pluginId: 'data-refresh',
  moduleId: 'superset',
  register(env) {
    env.registerInit({
      deps: { sources: dataRefreshSourcesExtensionPoint },
      async init({ sources }) {
        sources.addWatchedToolType(supersetToolType);
      },
    });
  },
});
