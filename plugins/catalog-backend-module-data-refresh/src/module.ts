import {
  coreServices,
  createBackendModule,
} from '@backstage/backend-plugin-api';
import { catalogProcessingExtensionPoint } from '@backstage/plugin-catalog-node';
import { eventsServiceRef } from '@backstage/plugin-events-node';
import { DataRefreshEntityProvider } from './DataRefreshEntityProvider';

/**
 * Provides the entities of `dataRefresh.projects`.
 *
 * @public
 */
export const catalogModuleDataRefresh = createBackendModule({
  pluginId: 'catalog',
  moduleId: 'data-refresh',
  register(env) {
    env.registerInit({
      deps: {
        auth: coreServices.auth,
        catalog: catalogProcessingExtensionPoint,
        discovery: coreServices.discovery,
        events: eventsServiceRef,
        logger: coreServices.logger,
        scheduler: coreServices.scheduler,
      },
      async init({ catalog, ...services }) {
        catalog.addEntityProvider(new DataRefreshEntityProvider(services));
      },
    });
  },
});
