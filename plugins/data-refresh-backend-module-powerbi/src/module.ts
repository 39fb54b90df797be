import { createBackendModule } from '@backstage/backend-plugin-api';
import { dataRefreshSourcesExtensionPoint } from 'backstage-plugin-data-refresh-node';
import { powerBiToolType } from './powerBiToolType';

/**
 * Adds the `powerbi` source type.
 *
 * @public
 */
export const dataRefreshModulePowerBi = createBackendModule({
  pluginId: 'data-refresh',
  moduleId: 'powerbi',
  register(env) {
    env.registerInit({
      deps: { sources: dataRefreshSourcesExtensionPoint },
      async init({ sources }) {
        sources.addWatchedToolType(powerBiToolType);
      },
    });
  },
});
