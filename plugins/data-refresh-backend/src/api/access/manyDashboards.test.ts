import {
  coreServices,
  createBackendModule,
  createBackendPlugin,
  createServiceFactory,
} from '@backstage/backend-plugin-api';
import { permissionsServiceFactory } from '@backstage/backend-defaults/permissions';
import { schedulerServiceFactory } from '@backstage/backend-defaults/scheduler';
import {
  mockCredentials,
  mockServices,
  startTestBackend,
} from '@backstage/backend-test-utils';
import {
  catalogConditions,
  createCatalogConditionalDecision,
  permissionRules,
} from '@backstage/plugin-catalog-backend/alpha';
import { catalogEntityPermissionResourceRef } from '@backstage/plugin-catalog-node/alpha';
import { catalogServiceMock } from '@backstage/plugin-catalog-node/testUtils';
import permissionPlugin from '@backstage/plugin-permission-backend';
import { policyExtensionPoint } from '@backstage/plugin-permission-node/alpha';
import { keyBy, range } from 'lodash';
import request from 'supertest';
import { dashboardEntity } from '../../__testUtils__/entities';
import { TestClient } from '../../__testUtils__/TestClient';
import { eventually, FILES } from '../../__testUtils__/TestPortal';
import dataRefreshPlugin from '../../index';

jest.setTimeout(120_000);

const COUNT = 600;

const entities = range(COUNT).map(n =>
  dashboardEntity(
    `${n}-`.padEnd(63, 'x'),
    {},
    { owner: n % 7 ? 'sales' : 'finance' },
  ),
);
const byRef = keyBy(entities, each => `resource:default/${each.metadata.name}`);

/** Every decision is conditional. A user is named for the number of their groups. */
const policy = createBackendModule({
  pluginId: 'permission',
  moduleId: 'test',
  register: env =>
    env.registerInit({
      deps: { point: policyExtensionPoint },
      init: async ({ point }) =>
        point.setPolicy({
          async handle({ permission }, { info }) {
            const groups = range(1, Number(info.userEntityRef.split('/')[1]));
            const claims = ['finance', ...groups.map(n => `team-${n}`)].map(
              name => `group:default/${name}`,
            );
            return permission.type === 'resource'
              ? createCatalogConditionalDecision(
                  permission,
                  permission.name === 'catalog.entity.read'
                    ? catalogConditions.isEntityKind({ kinds: ['Resource'] })
                    : catalogConditions.isEntityOwner({ claims }),
                )
              : { result: 'DENY' };
          },
        }),
    }),
});

/** The catalog's own rules behind Backstage's own route, without the wait for its processing. */
const catalogRules = createBackendPlugin({
  pluginId: 'catalog',
  register: env =>
    env.registerInit({
      deps: { registry: coreServices.permissionsRegistry },
      init: async ({ registry }) =>
        registry.addResourceType({
          resourceRef: catalogEntityPermissionResourceRef,
          rules: Object.values(permissionRules),
          getResources: async refs => refs.map(ref => byRef[ref]),
        }),
    }),
});

/** Real tokens name the plugin that acts for a user, and the permission backend insists on it. */
const auth = createServiceFactory({
  service: coreServices.auth,
  deps: { plugin: coreServices.pluginMetadata },
  factory: ({ plugin }) =>
    Object.assign(mockServices.auth({ pluginId: plugin.getId() }), {
      getPluginRequestToken: async ({ onBehalfOf: { principal } }) => ({
        token: mockCredentials.user.token(principal.userEntityRef, {
          actor: { subject: `plugin:${plugin.getId()}` },
        }),
      }),
    }),
});

describe('many dashboards under a conditional policy', () => {
  let backend;
  let api;

  beforeAll(async () => {
    const data = {
      permission: { enabled: true },
      backend: {
        database: { client: 'better-sqlite3', connection: ':memory:' },
      },
      dataRefresh: {
        admins: ['user:default/1', 'user:default/300'],
        sources: { files: FILES },
      },
    };
    backend = await startTestBackend({
      features: [
        dataRefreshPlugin,
        permissionPlugin,
        policy,
        catalogRules,
        auth,
        catalogServiceMock.factory({ entities }),
        mockServices.rootConfig.factory({ data }),
        permissionsServiceFactory,
        schedulerServiceFactory,
      ],
    });
    const { body } = await request(backend.server).get(
      '/api/data-refresh/openapi.json',
    );
    api = new TestClient(
      backend.server,
      body,
      mockCredentials.user.header('user:default/1'),
    );
    const service = api.with(mockCredentials.service.header());
    await eventually(async () => (await service.summary()).total === COUNT);
  });

  afterAll(() => backend.stop());

  it.each([1, 300])(
    'are listed 500 at a time, each with its own rights, for a member of %d groups',
    async groups => {
      const listed = [];
      let cursor = '';
      do {
        const page = await api
          .as(groups)
          .ok('get', `/dashboards?limit=500&cursor=${cursor}`);
        listed.push(...page.items);
        cursor = page.pageInfo.nextCursor;
      } while (cursor);

      expect(listed).toHaveLength(COUNT);
      expect(listed.map(({ can }) => can.run)).toEqual(
        listed.map(({ name }) => parseInt(name, 10) % 7 === 0),
      );
    },
  );
});
