import { createBackendModule } from '@backstage/backend-plugin-api';
import { authServiceFactory } from '@backstage/backend-defaults/auth';
import { httpAuthServiceFactory } from '@backstage/backend-defaults/httpAuth';
import { permissionsServiceFactory } from '@backstage/backend-defaults/permissions';
import { schedulerServiceFactory } from '@backstage/backend-defaults/scheduler';
import { userInfoServiceFactory } from '@backstage/backend-defaults/userInfo';
import {
  createMockDirectory,
  mockServices,
  startTestBackend,
} from '@backstage/backend-test-utils';
import authPlugin from '@backstage/plugin-auth-backend';
import {
  authProvidersExtensionPoint,
  createProxyAuthenticator,
  createProxyAuthProviderFactory,
} from '@backstage/plugin-auth-node';
import catalogPlugin from '@backstage/plugin-catalog-backend';
import {
  catalogConditions,
  createCatalogConditionalDecision,
} from '@backstage/plugin-catalog-backend/alpha';
import permissionPlugin from '@backstage/plugin-permission-backend';
import { policyExtensionPoint } from '@backstage/plugin-permission-node/alpha';
import { dataRefreshSourcesExtensionPoint } from 'backstage-plugin-data-refresh-node';
import request from 'supertest';
import { stringify } from 'yaml';
import { BROKEN, dashboardEntity, sql } from './__testUtils__/entities';
import { pathOf, TestClient } from './__testUtils__/TestClient';
import { eventually } from './__testUtils__/TestPortal';
import dataRefreshPlugin from './index';
import { createFilesSourceType } from './query/sources/files/createFilesSourceType';

jest.setTimeout(120_000);

/** Hides what is labelled secret from all but HR, and lets only owners run. */
const policy = {
  async handle({ permission }, user) {
    const claims = user.info.ownershipEntityRefs;
    const owned = catalogConditions.isEntityOwner({ claims });
    const secret = catalogConditions.hasLabel({ label: 'secret' });
    switch (permission.name) {
      case 'catalog.entity.read':
        return createCatalogConditionalDecision(permission, {
          anyOf: [owned, { not: secret }],
        });
      case 'data-refresh.run':
        return createCatalogConditionalDecision(permission, owned);
      default:
        return {
          result: claims.includes('group:default/interns') ? 'DENY' : 'ALLOW',
        };
    }
  },
};

/** Signs in whoever is named, as a member of the group of the same name. */
const signIn = createProxyAuthProviderFactory({
  authenticator: createProxyAuthenticator({
    defaultProfileTransform: async () => ({ profile: {} }),
    initialize() {},
    authenticate: async ({ req }) => ({ result: req.query.name }),
  }),
  signInResolver: ({ result: name }, context) =>
    context.issueToken({
      claims: { sub: `user:default/${name}`, ent: [`group:default/${name}`] },
    }),
});

const staticToken = (subject, permission?) => ({
  type: 'static',
  options: { token: `token-of-${subject}`, subject },
  accessRestrictions: [{ plugin: 'data-refresh', permission }],
});

const moduleOf = (pluginId, point, use) =>
  createBackendModule({
    pluginId,
    moduleId: 'test',
    register: env =>
      env.registerInit({
        deps: { point },
        init: async deps => use(deps.point),
      }),
  });

function catalogFile() {
  const hourly = { schedule: { every: '1h' } };
  const orders = { ...hourly, ...sql('from orders') };
  const hidden = { owner: 'hr', metadata: { labels: { secret: 'yes' } } };
  return [
    dashboardEntity('arr', {
      ...orders,
      readers: 'interns',
      operators: 'sales',
    }),
    dashboardEntity(
      'salaries',
      { ...orders, source: 'custom', readers: 'everyone' },
      hidden,
    ),
    dashboardEntity('layoffs', { ...hourly, ...BROKEN }, hidden),
    // It claims an allowed location, which the catalog does not believe.
    dashboardEntity(
      'forged',
      { ...orders, source: 'remote' },
      { dependsOn: ['layoffs', 'table', 'typo'] },
    ),
    {
      apiVersion: 'backstage.io/v1alpha1',
      kind: 'Resource',
      metadata: { name: 'table', ...hidden.metadata },
      spec: { type: 'table', owner: 'hr', dependsOn: ['resource:bonuses'] },
    },
    {
      apiVersion: 'backstage.io/v1alpha1',
      kind: 'System',
      metadata: {
        name: 'shop',
        annotations: { 'data-refresh/dashboards': 'arr, layoffs' },
      },
      spec: { owner: 'finance' },
    },
  ]
    .map(({ relations: _, ...entity }) => stringify(entity))
    .join('---\n');
}

describe('the plugin, beside the real catalog and a conditional policy', () => {
  const folder = createMockDirectory({
    content: { 'catalog.yaml': catalogFile(), 'orders.csv': 'id\n1\n2\n' },
  });
  let backend;
  let api;

  async function as(name) {
    const { body } = await request(backend.server)
      .get(`/api/auth/test/refresh?name=${name}`)
      .expect(200);
    return api.with(`Bearer ${body.backstageIdentity.token}`);
  }

  beforeAll(async () => {
    const files = {
      type: 'files',
      tables: { orders: folder.resolve('orders.csv') },
      allowedLocations: ['file:**'],
    };
    const data = {
      app: { baseUrl: 'http://localhost' },
      backend: {
        database: { client: 'better-sqlite3', connection: ':memory:' },
        auth: {
          externalAccess: [
            staticToken('admin'),
            staticToken('ci', 'data-refresh.run'),
            staticToken('wallboard', 'catalog.entity.read'),
          ],
        },
      },
      auth: { providers: { test: {} } },
      permission: { enabled: true },
      catalog: {
        rules: [{ allow: ['Resource', 'System', 'Location'] }],
        locations: [{ type: 'file', target: folder.resolve('catalog.yaml') }],
      },
      dataRefresh: {
        catalog: { every: '1s' },
        sources: {
          files,
          custom: { ...files, type: 'custom' },
          remote: { ...files, allowedLocations: ['url:**'] },
        },
      },
    };
    backend = await startTestBackend({
      features: [
        dataRefreshPlugin,
        authPlugin,
        moduleOf('auth', authProvidersExtensionPoint, p =>
          p.registerProvider({ providerId: 'test', factory: signIn }),
        ),
        catalogPlugin,
        permissionPlugin,
        moduleOf('permission', policyExtensionPoint, p => p.setPolicy(policy)),
        moduleOf('data-refresh', dataRefreshSourcesExtensionPoint, p =>
          p.addQuerySourceType({
            ...createFilesSourceType({}),
            type: 'custom',
          }),
        ),
        mockServices.rootConfig.factory({ data }),
        permissionsServiceFactory,
        schedulerServiceFactory,
        authServiceFactory,
        httpAuthServiceFactory,
        userInfoServiceFactory,
      ],
    });

    const { body } = await request(backend.server).get(
      '/api/data-refresh/openapi.json',
    );
    api = new TestClient(backend.server, body, 'Bearer token-of-admin');
    await eventually(async () => {
      const { counts } = await api.summary();
      return (
        counts.up_to_date === 2 &&
        counts.failing &&
        (await api.dashboard('forged')).upstream
      );
    });
  });

  afterAll(() => backend.stop());

  it('refreshes by itself, on built-in and added source types', async () => {
    for (const name of ['arr', 'salaries']) {
      expect((await api.data(name)).rows).toEqual([{ id: 1 }, { id: 2 }]);
    }
    expect((await api.dashboard('forged')).reason).toContain(
      'allowedLocations',
    );
  });

  it('answers for its health without a sign-in', async () => {
    const anonymous = api.with('');
    expect(await anonymous.ok('get', '/health')).toEqual({ status: 'ok' });
    expect((await anonymous.send('get', '/summary')).status).toBe(401);
  });

  it('shows a hidden dashboard in no list or count', async () => {
    const user = await as('finance');
    expect(await user.summary()).toMatchObject({
      total: 2,
      counts: { up_to_date: 1, invalid: 1, failing: 0 },
      attention: { total: 1 },
    });
    const replies = await Promise.all(
      [
        '/summary',
        '/facets',
        '/dashboards',
        '/dashboards?owner=hr',
        '/dashboards?entity=system:shop',
        '/runs',
        '/timeline',
        '/activity',
        '/sources',
        '/runs?entity=system:shop',
      ].map(url => user.ok('get', url)),
    );
    expect(JSON.stringify(replies)).not.toMatch(/salaries|layoffs|\/hr|custom/);
    expect(replies.map(reply => reply.totalItems).slice(2, 5)).toEqual([
      2, 0, 1,
    ]);
    expect((await (await as('hr')).summary()).total).toBe(4);
  });

  it('tells of trouble in a hidden upstream without naming it', async () => {
    const user = await as('finance');
    const url = pathOf('forged');
    const replies = [
      await user.ok('get', url),
      await user.ok('get', `${url}/diagnosis`),
    ];
    expect(replies).toMatchObject([
      { upstream: { causes: [], otherCauses: 0 } },
      { chain: [] },
    ]);
    expect(JSON.stringify(replies)).not.toContain('layoffs');
    expect((await api.dashboard('forged')).upstream.causes).toMatchObject([
      { title: 'layoffs' },
    ]);
  });

  it('names a missing dependency only to those who may know of it', async () => {
    const missingFor = async client =>
      (await client.dashboard('forged')).catalogWarnings.map(
        text => /default\/(\w+)/.exec(text)[1],
      );
    await eventually(
      async () => (await missingFor(api)).join() === 'typo,bonuses',
    );
    expect(await missingFor(await as('finance'))).toEqual(['typo']);
  });

  it('answers 404 for a hidden one, even to one of its readers', async () => {
    const [{ id }] = await api.runs('salaries');
    const user = await as('finance');
    const path = pathOf('salaries');
    for (const [method, url] of [
      ['get', path],
      ['get', `${path}/runs`],
      ['get', `${path}/checks`],
      ['get', `${path}/diagnosis`],
      ['get', `${path}/incidents`],
      ['get', `${path}/keys`],
      ['delete', `${path}/settings`],
      ['get', `${path}/data/main`],
      ['post', `${path}/runs`],
      ['get', `/runs/${id}`],
      ['post', `/runs/${id}/cancel`],
      ['get', '/summary?entity=resource:salaries'],
    ]) {
      const { status } = await user.send(method, url);
      expect([url, status]).toEqual([url, 404]);
    }
  });

  it.each([
    ['finance', 200, 202],
    ['sales', 200, 403],
    ['interns', 403, 403],
    ['marketing', 403, 403],
  ])(
    'needs both role and policy: %s gets %d and %d',
    async (user, read, run) => {
      const client = await as(user);
      const data = await client.send('get', `${pathOf('arr')}/data/main`);
      const started = await client.send('post', `${pathOf('arr')}/runs`);
      expect([data.status, started.status]).toEqual([read, run]);
    },
  );

  it('gives a service token what its restrictions allow', async () => {
    const data = `${pathOf('salaries')}/data/main`;

    const runner = api.with('Bearer token-of-ci');
    expect(await runner.runNow('salaries')).toMatchObject({
      trigger: 'api',
      startedBy: 'ci',
    });
    expect((await runner.summary()).total).toBe(0);
    expect((await runner.send('get', data)).status).toBe(404);

    const viewer = api.with('Bearer token-of-wallboard');
    expect((await viewer.summary('entity=system:shop')).total).toBe(2);
    expect((await viewer.send('get', data)).status).toBe(403);
  });
});
