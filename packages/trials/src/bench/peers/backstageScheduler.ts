import { createBackend } from '@backstage/backend-defaults';
import {
  coreServices,
  createBackendPlugin,
  createServiceFactory,
} from '@backstage/backend-plugin-api';
import { ConfigReader } from '@backstage/config';
import { range } from 'lodash';
import { findFreePort } from '../../rig/listen';
import { scheduler } from './Peer';

scheduler(async ({ url, count, cron }, started) => {
  const config = new ConfigReader({
    backend: {
      baseUrl: 'http://127.0.0.1',
      listen: { host: '127.0.0.1', port: await findFreePort() },
      logger: { level: 'error' },
      database: {
        client: 'pg',
        connection: url,
        pluginDivisionMode: 'schema',
        ensureExists: false,
        ensureSchemaExists: true,
        knexConfig: { pool: { max: 20 } },
      },
    },
  });
  const backend = createBackend();
  backend.add(
    createServiceFactory({
      service: coreServices.rootConfig,
      deps: {},
      factory: () => config,
    }),
  );
  backend.add(
    createBackendPlugin({
      pluginId: 'peer',
      register: env =>
        env.registerInit({
          deps: { tasks: coreServices.scheduler },
          async init({ tasks }) {
            await Promise.all(
              range(count).map(index =>
                tasks.scheduleTask({
                  id: `job-${index}`,
                  frequency: { cron },
                  timeout: { minutes: 5 },
                  fn: started,
                }),
              ),
            );
          },
        }),
    }),
  );
  await backend.start();
});
