// The process that a `Portal` starts: the plugin, with sign-in and permissions.
import { createBackend } from '@backstage/backend-defaults';
import {
  coreServices,
  createBackendModule,
  createBackendPlugin,
} from '@backstage/backend-plugin-api';
import {
  AuthorizeResult,
  isResourcePermission,
} from '@backstage/plugin-permission-common';
import { policyExtensionPoint } from '@backstage/plugin-permission-node/alpha';
import createPromiseRouter from 'express-promise-router';
import { OWN_GROUPS } from './entities';

/** Allows everything or, with `trial.conditional`, only what a user's groups own. */
const policy = createBackendModule({
  pluginId: 'permission',
  moduleId: 'trial',
  register(env) {
    env.registerInit({
      deps: { config: coreServices.rootConfig, point: policyExtensionPoint },
      async init({ config, point }) {
        const conditional = config.getOptionalBoolean('trial.conditional');
        const resourceType = 'catalog-entity';
        const params = { claims: OWN_GROUPS };
        point.setPolicy({
          handle: async ({ permission }) =>
            conditional && isResourcePermission(permission, resourceType)
              ? {
                  result: AuthorizeResult.CONDITIONAL,
                  pluginId: 'catalog',
                  resourceType,
                  conditions: { rule: 'IS_ENTITY_OWNER', resourceType, params },
                }
              : { result: AuthorizeResult.ALLOW },
        });
      },
    });
  },
});

/** A route of another plugin, which authenticates its caller and does nothing else. */
const bystander = createBackendPlugin({
  pluginId: 'bystander',
  register(env) {
    env.registerInit({
      deps: { httpAuth: coreServices.httpAuth, http: coreServices.httpRouter },
      async init({ httpAuth, http }) {
        http.use(
          createPromiseRouter().get('/empty', async (request, response) => {
            await httpAuth.credentials(request, { allow: ['user', 'service'] });
            response.json({});
          }),
        );
      },
    });
  },
});

const backend = createBackend();
backend.add(import('@backstage/plugin-auth-backend'));
backend.add(import('@backstage/plugin-auth-backend-module-guest-provider'));
backend.add(import('@backstage/plugin-permission-backend'));
backend.add(import('backstage-plugin-data-refresh-backend'));
backend.add(import('backstage-plugin-data-refresh-backend-module-trino'));
backend.add(policy);
backend.add(bystander);
if (process.env.TRIAL_REAL_CATALOG) {
  backend.add(import('@backstage/plugin-catalog-backend'));
  backend.add(import('backstage-plugin-catalog-backend-module-data-refresh'));
}

backend.start().then(
  () => process.send?.('started'),
  (error: Error) => {
    console.error(error);
    process.exit(1);
  },
);
process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
