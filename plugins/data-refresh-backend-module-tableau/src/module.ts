import { createBackendModule } from '@backstage/backend-plugin-api';
import { dataRefreshSourcesExtensionPoint } from 'backstage-plugin-data-refresh-node';
import { tableauToolType } from './tableauToolType';

/**
 * Adds the `tableau` source type.
 *
 * @public
 */
export const dataRefreshModuleTableau = createBackendModule({
  pluginId: 'data-refresh',
  moduleId: 'tableau',
  register(env) {
    env.registerInit({
      deps: { sources: dataRefreshSourcesExtensionPoint },
      async init({ sources }) {
        sources.addWatchedToolType(tableauToolType);
      },
    });
  },
});
