/**
 * The gateway of the Data Refresh plugin.
 *
 * @packageDocumentation
 */

import {
  coreServices,
  createBackendFeatureLoader,
  createBackendPlugin,
  createServiceFactory,
} from '@backstage/backend-plugin-api';
import { Changes } from './platform/Changes';
import { readSettings } from './platform/config/readSettings';
import { joinDatabase } from './platform/database/openDatabase';
import { MINUTE } from './platform/time';
import { builtInSourceTypes } from './query/sources/builtInSourceTypes';
import { readSources } from './query/sources/readSources';
import { LOOK_EVERY } from './refresh/outages/SourceProber';
import { createExecutor } from './refresh/runner/createExecutor';
import {
  adderTo,
  collectBlobStore,
  collectSourceTypes,
} from './wiring/extensionPoints';

// The portal's plugin id gives a gateway the portal's database and source modules.
const runnerOnly = createBackendPlugin({
  pluginId: 'data-refresh',
  register(env) {
    const sourceTypes = collectSourceTypes(env);
    const getBlobStore = collectBlobStore(env);

    env.registerInit({
      deps: {
        config: coreServices.rootConfig,
        database: coreServices.database,
        logger: coreServices.logger,
        rootLifecycle: coreServices.rootLifecycle,
        urlReader: coreServices.urlReader,
      },
      async init({ config, database, logger, rootLifecycle, urlReader }) {
        const settings = readSettings(config);
        const gateway = settings.gateway?.name;
        builtInSourceTypes(settings, urlReader).forEach(adderTo(sourceTypes));
        const sources = gateway
          ? readSources(settings, sourceTypes, gateway)
          : undefined;
        if (!sources?.size) {
          throw new Error(
            'Invalid config. dataRefresh.gateway.name must be the `runner` of at least one source.',
          );
        }

        const db = await joinDatabase(database);
        const executor = await createExecutor(
          {
            db,
            clock: Date.now,
            logger,
            settings,
            sources,

            changes: new Changes(),
          },
          { config, gateway, blobStore: getBlobStore() },
        );
        const tidying = setInterval(
          () =>
            executor.tools.scratch
              .tidy()
              .catch(error =>
                logger.warn('Could not tidy the scratch folder', error),
              ),
          5 * MINUTE,
        );
        const probing = setInterval(() => executor.prober.wake(), LOOK_EVERY);
        rootLifecycle.addBeforeShutdownHook(() => {
          clearInterval(tidying);
          clearInterval(probing);
          return executor.close();
        });
        executor.runner.start();
        logger.info(
          `Gateway ${gateway} is running the sources ${[...sources.keys()].join(', ')}`,
        );
      },
    });
  },
});

// Backstage starts both routers, and with them a server, whether or not they are used.
const noHttp = [
  createServiceFactory({
    service: coreServices.rootHttpRouter,
    deps: {},
    factory: () => ({ use() {}, addWebSocketHandler() {} }),
  }),
  createServiceFactory({
    service: coreServices.httpRouter,
    deps: {},
    factory: () => ({ use() {}, addAuthPolicy() {}, addWebSocketHandler() {} }),
  }),
];

/**
 * Makes a backend a gateway, which executes the runs of sources that only its
 * network can reach. It never sweeps, reads the catalog, migrates or listens.
 *
 * @public
 */
export default createBackendFeatureLoader({
  loader: () => [...noHttp, runnerOnly],
});
