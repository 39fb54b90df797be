// The process that a `Portal` starts: the plugin, with sign-in and permissions.
import { createBackend } from '@backstage/backend-defaults';
import {
  coreServices,
  createBackendModule,
  createBackendPlugin,
} from '@backstage/backend-plugin-api';
import {
  authProvidersExtensionPoint,
  createProxyAuthenticator,
  createProxyAuthProviderFactory,
} from '@backstage/plugin-auth-node';
import {
  AuthorizeResult,
  isResourcePermission,
} from '@backstage/plugin-permission-common';
import { policyExtensionPoint } from '@backstage/plugin-permission-node/alpha';
import createPromiseRouter from 'express-promise-router';
import { OWN_GROUPS } from './entities';
import { isUnder } from './users';

/** Signs in whoever the request names, as a member of `OWN_GROUPS`. */
const signIn = createBackendModule({
  pluginId: 'auth',
  moduleId: 'trial',
  register(env) {
    env.registerInit({
      deps: { providers: authProvidersExtensionPoint },
      async init({ providers }) {
        const factory = createProxyAuthProviderFactory({
          authenticator: createProxyAuthenticator({
            defaultProfileTransform: async () => ({ profile: {} }),
            initialize() {},
            authenticate: async ({ req }) => ({ result: `${req.query.user}` }),
          }),
          signInResolver: ({ result: sub }, context) =>
            context.issueToken({ claims: { sub, ent: [sub, ...OWN_GROUPS] } }),
        });
        providers.registerProvider({ providerId: 'trial', factory });
      },
    });
  },
});

const policy = createBackendModule({
  pluginId: 'permission',
  moduleId: 'trial',
  register(env) {
    env.registerInit({
      deps: { point: policyExtensionPoint },
      async init({ point }) {
        const resourceType = 'catalog-entity';
        point.setPolicy({
          handle: async ({ permission }, user) =>
            user &&
            isUnder('conditional', user.info.userEntityRef) &&
            isResourcePermission(permission, resourceType)
              ? {
                  result: AuthorizeResult.CONDITIONAL,
                  pluginId: 'catalog',
                  resourceType,
                  conditions: {
                    rule: 'IS_ENTITY_OWNER',
                    resourceType,
                    params: { claims: user.info.ownershipEntityRefs },
                  },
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
backend.add(import('@backstage/plugin-permission-backend'));
backend.add(import('backstage-plugin-data-refresh-backend'));
backend.add(import('backstage-plugin-data-refresh-backend-module-trino'));
backend.add(signIn);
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
