import { createBackendModule } from '@backstage/backend-plugin-api';
import { schedulerServiceFactory } from '@backstage/backend-defaults/scheduler';
import {
  createMockDirectory,
  mockCredentials,
  mockServices,
  startTestBackend,
} from '@backstage/backend-test-utils';
import catalogPlugin from '@backstage/plugin-catalog-backend';
import { eventsServiceFactory } from '@backstage/plugin-events-node';
import providerModule from 'backstage-plugin-catalog-backend-module-data-refresh';
import { dataRefreshSourcesExtensionPoint } from 'backstage-plugin-data-refresh-node';
import request from 'supertest';
import { stringify } from 'yaml';
import { z } from 'zod';
import { item } from '../__testUtils__/projects';
import { eventually } from '../__testUtils__/TestPortal';
import dataRefreshPlugin from '../index';

jest.setTimeout(120_000);

const ITEMS = [
  item('orders'),
  item('stock', { schedule: { $text: './catalog.yaml' } }),
  item('Café sales (EU)', {
    type: 'dashboard',
    tags: ['Core Model'],
    links: [{ url: 'https://bi.example.com/1' }],
    owners: ['Sales@example.com'],
    reads: ['model.orders', 'model.stock'],
  }),
];

const written = (kind, metadata, spec) =>
  stringify({ apiVersion: 'backstage.io/v1alpha1', kind, metadata, spec });

const CATALOG = [
  written(
    'Group',
    { name: 'sales' },
    { type: 'team', children: [], profile: { email: 'sales@example.com' } },
  ),
  written(
    'Resource',
    { name: 'mine' },
    {
      type: 'table',
      owner: 'sales',
      refresh: { claims: 'resource:bi/orders' },
    },
  ),
  written(
    'Resource',
    {
      name: 'copy',
      namespace: 'bi',
      annotations: {
        'backstage.io/managed-by-location': 'data-refresh:bi',
        'data-refresh/id': 'model.stock',
      },
    },
    { type: 'table', owner: 'sales', refresh: { source: 'push' } },
  ),
].join('---\n');

describe('discovery, beside the real catalog', () => {
  const folder = createMockDirectory({ content: { 'catalog.yaml': CATALOG } });
  let backend;
  afterAll(() => backend?.stop());

  it('takes what a tool lists through the provider to verdicts', async () => {
    const tool = createBackendModule({
      pluginId: 'data-refresh',
      moduleId: 'tool',
      register: env =>
        env.registerInit({
          deps: { sources: dataRefreshSourcesExtensionPoint },
          init: async ({ sources }) =>
            sources.addWatchedToolType({
              type: 'tool',
              settingsSchema: z.object({}),
              secrets: () => [],
              signIn: async () => ({
                discover: async () => ({ items: ITEMS, complete: true }),
              }),
            }),
        }),
    });
    const data = {
      catalog: {
        rules: [{ allow: ['Resource', 'Group', 'Location'] }],
        locations: [{ type: 'file', target: folder.resolve('catalog.yaml') }],
      },
      dataRefresh: {
        catalog: { every: '1s' },
        sources: { tool: { type: 'tool', allowedLocations: [] } },
        projects: {
          bi: {
            type: 'tool',
            source: 'tool',
            owner: 'data',
            allowedLocations: 'file:**',
          },
        },
      },
    };
    backend = await startTestBackend({
      features: [
        dataRefreshPlugin,
        tool,
        catalogPlugin,
        providerModule,
        eventsServiceFactory,
        mockServices.rootConfig.factory({ data }),
        schedulerServiceFactory,
      ],
    });
    const get = async path =>
      (
        await request(backend.server)
          .get(`/api/${path}`)
          .set('Authorization', mockCredentials.service.header())
      ).body;

    const sales = 'resource/bi/cafe-sales-eu';
    await eventually(async () => {
      const { spec } = await get(`catalog/entities/by-name/${sales}`);
      const { items } = await get('data-refresh/projects');
      return (
        spec?.dependsOn.includes('resource:default/mine') &&
        items[0].pending === 0
      );
    });

    expect(
      (await get('catalog/entities/by-name/resource/bi/orders')).error.name,
    ).toBe('NotFoundError');
    expect(
      (await get('data-refresh/dashboards?sort=name')).items,
    ).toMatchObject([
      {
        title: 'Café sales (EU)',
        project: 'bi',
        type: 'dashboard',
        tags: ['core-model'],
        owner: 'group:default/sales',
        catalogWarnings: [],
        upstream: expect.anything(),
      },
      { entityRef: 'resource:bi/copy', project: null },
      { entityRef: 'resource:default/mine', project: 'bi', problems: [] },
      {
        entityRef: 'resource:bi/stock',
        problems: [{ message: expect.stringContaining('$text') }],
      },
    ]);

    // The key gets past Backstage's sign-in, to be judged by the plugin.
    const { body } = await request(backend.server)
      .post('/api/data-refresh/projects/bi/artifacts')
      .set('Authorization', 'Bearer drk_revoked');
    expect(body.error.message).toContain('That is no project key');
  });
});
