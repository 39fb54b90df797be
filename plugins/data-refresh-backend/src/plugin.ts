import {
  coreServices,
  createBackendPlugin,
} from '@backstage/backend-plugin-api';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { dataRefreshPermissions } from 'backstage-plugin-data-refresh-common';
import {
  dataRefreshSourcesExtensionPoint,
  type DataRefreshSourcesExtensionPoint,
  type QuerySourceType,
} from 'backstage-plugin-data-refresh-node';
import { readSettings } from './config/readSettings';
import { createReplica } from './createReplica';
import { openDatabase } from './database/openDatabase';
import { OPEN_PATHS } from './http/createRouter';
import { scheduleTasks } from './scheduleTasks';
import { createSelfSourceType } from './self/createSelfSourceType';
import { createFilesSourceType } from './sources/files/createFilesSourceType';
import { mysqlSourceType } from './sources/mysql/mysqlSourceType';
import { postgresSourceType } from './sources/postgres/postgresSourceType';

/** Refreshes the dashboards that the catalog declares, and gives each a verdict. */
export const dataRefreshPlugin = createBackendPlugin({
  pluginId: 'data-refresh',
  register(env) {
    const sourceTypes = new Map<string, QuerySourceType>();
    const sources: DataRefreshSourcesExtensionPoint = {
      addQuerySourceType(sourceType) {
        if (sourceTypes.has(sourceType.type)) {
          throw new Error(`Source type "${sourceType.type}" is added twice`);
        }
        sourceTypes.set(sourceType.type, sourceType);
      },
    };
    env.registerExtensionPoint(dataRefreshSourcesExtensionPoint, sources);

    env.registerInit({
      deps: {
        auditor: coreServices.auditor,
        auth: coreServices.auth,
        catalog: catalogServiceRef,
        config: coreServices.rootConfig,
        database: coreServices.database,
        httpAuth: coreServices.httpAuth,
        httpRouter: coreServices.httpRouter,
        logger: coreServices.logger,
        permissions: coreServices.permissions,
        permissionsRegistry: coreServices.permissionsRegistry,
        rootLifecycle: coreServices.rootLifecycle,
        scheduler: coreServices.scheduler,
        urlReader: coreServices.urlReader,
        userInfo: coreServices.userInfo,
      },
      async init(services) {
        const { httpRouter, rootLifecycle, urlReader } = services;
        const settings = readSettings(services.config);
        const db = await openDatabase(services.database);
        const clock = Date.now;
        const maxDownloadSize = settings.maxSnapshotSize;
        sources.addQuerySourceType(postgresSourceType);
        sources.addQuerySourceType(mysqlSourceType);
        sources.addQuerySourceType(
          createSelfSourceType({ ...services, db, clock }),
        );
        sources.addQuerySourceType(
          createFilesSourceType({ urlReader, maxDownloadSize }),
        );

        const replica = await createReplica({
          ...services,
          db,
          clock,
          settings,
          sourceTypes,
        });
        // Before shutdown, since putting runs back in the queue needs the database.
        rootLifecycle.addBeforeShutdownHook(replica.stop);
        replica.runner.start();
        await scheduleTasks(
          services.scheduler,
          services.logger,
          settings,
          replica,
        );

        services.permissionsRegistry.addPermissions(dataRefreshPermissions);
        httpRouter.use(replica.router);
        for (const path of OPEN_PATHS) {
          httpRouter.addAuthPolicy({ path, allow: 'unauthenticated' });
        }
      },
    });
  },
});
