import {
  coreServices,
  createBackendPlugin,
} from '@backstage/backend-plugin-api';
import {
  actionsRegistryServiceRef,
  metricsServiceRef,
} from '@backstage/backend-plugin-api/alpha';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { eventsServiceRef } from '@backstage/plugin-events-node';
import { notificationService } from '@backstage/plugin-notifications-node';
import { signalsServiceRef } from '@backstage/plugin-signals-node';
import { dataRefreshPermissions } from 'backstage-plugin-data-refresh-common';
import {
  dataRefreshAlertsExtensionPoint,
  type AlertChannelType,
} from 'backstage-plugin-data-refresh-node';
import {
  createNotificationsChannelType,
  emailChannelType,
  pagerDutyChannelType,
  slackChannelType,
  teamsChannelType,
  webhookChannelType,
} from './alerting/channels';
import { requireMembers } from './alerting/routing/requireMembers';
import { OPEN_PATHS } from './api/http/createRouter';
import { readSettings } from './platform/config/readSettings';
import { openDatabase } from './platform/database/openDatabase';
import { builtInSourceTypes } from './query/sources/builtInSourceTypes';
import { createReplica } from './wiring/createReplica';
import {
  adderTo,
  collectBlobStore,
  collectSourceTypes,
} from './wiring/extensionPoints';
import { scheduleTasks } from './wiring/scheduleTasks';

/**
 * Refreshes the dashboards that the catalog declares, and gives each a
 * verdict.
 *
 * @public
 */
export const dataRefreshPlugin = createBackendPlugin({
  pluginId: 'data-refresh',
  register(env) {
    const sourceTypes = collectSourceTypes(env);
    const getBlobStore = collectBlobStore(env);
    const channelTypes = new Map<string, AlertChannelType>();

    const addChannelType = adderTo(channelTypes);

    env.registerExtensionPoint(dataRefreshAlertsExtensionPoint, {
      addChannelType,
    });

    env.registerInit({
      deps: {
        actionsRegistry: actionsRegistryServiceRef,
        auditor: coreServices.auditor,
        auth: coreServices.auth,
        catalog: catalogServiceRef,
        config: coreServices.rootConfig,
        database: coreServices.database,
        discovery: coreServices.discovery,
        events: eventsServiceRef,
        httpAuth: coreServices.httpAuth,
        httpRouter: coreServices.httpRouter,
        logger: coreServices.logger,
        metrics: metricsServiceRef,
        notifications: notificationService,
        permissions: coreServices.permissions,
        permissionsRegistry: coreServices.permissionsRegistry,
        rootLifecycle: coreServices.rootLifecycle,
        signals: signalsServiceRef,
        scheduler: coreServices.scheduler,
        urlReader: coreServices.urlReader,
        userInfo: coreServices.userInfo,
      },
      async init(services) {
        const { httpRouter, rootLifecycle, urlReader } = services;
        const settings = readSettings(services.config);
        const db = await openDatabase(services.database);
        builtInSourceTypes(settings, urlReader).forEach(adderTo(sourceTypes));
        [
          requireMembers(
            createNotificationsChannelType(services.notifications),
            services,
          ),
          emailChannelType,
          slackChannelType,
          teamsChannelType,
          pagerDutyChannelType,
          webhookChannelType,
        ].forEach(addChannelType);

        const replica = await createReplica(services, {
          db,
          clock: Date.now,
          settings,
          sourceTypes,
          channelTypes,
          blobStore: getBlobStore(),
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
        replica.registerActions(services.actionsRegistry);
        httpRouter.use(replica.router);
        for (const path of OPEN_PATHS) {
          httpRouter.addAuthPolicy({ path, allow: 'unauthenticated' });
        }
      },
    });
  },
});
