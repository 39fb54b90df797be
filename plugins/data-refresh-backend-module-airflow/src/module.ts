import { createBackendModule } from '@backstage/backend-plugin-api';
import { dataRefreshSourcesExtensionPoint } from 'backstage-plugin-data-refresh-node';
import { airflowToolType } from './airflowToolType';

/**
 * Adds the `airflow` source type.
 *
 * @public
 */
export const dataRefreshModuleAirflow = createBackendModule({
  pluginId: 'data-refresh',
  moduleId: 'airflow',
  register(env) {
    env.registerInit({
      deps: { sources: dataRefreshSourcesExtensionPoint },
      async init({ sources }) {
        sources.addWatchedToolType(airflowToolType);
      },
    });
  },
});
