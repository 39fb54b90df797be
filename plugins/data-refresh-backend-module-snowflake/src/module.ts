import { createBackendModule } from '@backstage/backend-plugin-api';
import { dataRefreshSourcesExtensionPoint } from 'backstage-plugin-data-refresh-node';
import { snowflakeSourceType } from './snowflakeSourceType';

/**
 * Adds the `snowflake` source type.
 *
 * @public
 */
export const dataRefreshModuleSnowflake = createBackendModule({
  pluginId: 'data-refresh',
  moduleId: 'snowflake',
  register(env) {
    env.registerInit({
      deps: { sources: dataRefreshSourcesExtensionPoint },
      async init({ sources }) {
        sources.addQuerySourceType(snowflakeSourceType);
      },
    });
  },
});
