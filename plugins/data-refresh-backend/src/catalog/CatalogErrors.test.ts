import { writeFileSync } from 'node:fs';
import {
  createMockDirectory,
  mockServices,
  startTestBackend,
} from '@backstage/backend-test-utils';
import { CatalogClient } from '@backstage/catalog-client';
import catalogPlugin from '@backstage/plugin-catalog-backend';
import { stringify } from 'yaml';
import { dashboardEntity } from '../__testUtils__/entities';
import { pathOf } from '../__testUtils__/TestClient';
import { describePortal, eventually, FILES } from '../__testUtils__/TestPortal';

jest.setTimeout(120_000);

function fileOf(name, owner) {
  const { relations: _, ...entity } = dashboardEntity(
    name,
    { schedule: { every: '1d' } },
    { owner },
  );
  return stringify(entity);
}

const locationOf = (name, ...targets) =>
  stringify({
    apiVersion: 'backstage.io/v1alpha1',
    kind: 'Location',
    metadata: { name },
    spec: { targets },
  });

describePortal(
  'beside the real catalog',
  createPortal => {
    const folder = createMockDirectory();
    let backend;
    afterEach(() => backend.stop());

    async function start() {
      folder.setContent({
        'all.yaml': `${locationOf('reports', './reports/*.yaml', './c.yaml')}---\n${locationOf('others', './d.yaml')}`,
        reports: {
          'a.yaml': fileOf('a', 'finance'),
          'b.yaml': fileOf('b', 'finance'),
        },
        'c.yaml': fileOf('c', 'sales'),
        'd.yaml': fileOf('d', 'support'),
      });
      const catalog = {
        processingInterval: { milliseconds: 200 },
        rules: [{ allow: ['Resource', 'Location'] }],
        locations: [{ type: 'file', target: folder.resolve('all.yaml') }],
      };
      const database = { client: 'better-sqlite3', connection: ':memory:' };
      backend = await startTestBackend({
        features: [
          catalogPlugin,
          mockServices.rootConfig.factory({
            data: { backend: { database }, catalog },
          }),
        ],
      });
      const portal = await createPortal();
      const baseUrl = `http://localhost:${backend.server.port()}/api/catalog`;
      portal.catalog = new CatalogClient({
        discoveryApi: { getBaseUrl: async () => baseUrl },
      });
      const replica = await portal.start({
        sources: { files: { ...FILES, allowedLocations: ['file:**'] } },
      });
      const { api, settle, syncCatalog } = replica;

      /** Syncs until these, of all four, are the dashboards with a warning. */
      const untilWarned = names =>
        eventually(async () => {
          await syncCatalog();
          await settle();
          const { items } = await api.ok('get', '/dashboards?sort=name');
          const warned = items.filter(each => each.catalogWarnings.length > 0);
          return (
            items.length === 4 &&
            warned.map(each => each.name).join('') === names
          );
        });
      await untilWarned('');
      return {
        ...replica,
        portal,
        untilWarned,
        write: (file, text) => writeFileSync(folder.resolve(file), text),
        told: () =>
          portal.inbox
            .splice(0)
            .map(each => `${each.recipient.split('/')[1]}: ${each.title}`)
            .sort(),
      };
    }

    it('a syntax error shows on each dashboard under its Location, and each owner is told once', async () => {
      const { api, portal, told, untilWarned, write } = await start();
      const notices = [
        'finance: 2 dashboards: edits have no effect',
        'sales: c: edits have no effect',
      ];
      const broken = `${fileOf('a', 'finance')}secret: [a, b\n`;
      write('reports/a.yaml', broken);
      await untilWarned('abc');
      const { catalogWarnings, verdict } = await api.dashboard('c');
      expect(verdict).toBe('up_to_date');
      expect(catalogWarnings[0]).toMatch(
        /location:default\/reports.*YAML error at file:.*a\.yaml.*line \d+/,
      );
      expect(catalogWarnings[0]).not.toContain('secret');
      expect((await api.ok('get', `${pathOf('c')}/diagnosis`)).trouble).toEqual(
        [{ text: catalogWarnings[0] }],
      );
      expect(told()).toEqual(notices);

      portal.pass('25h');
      await untilWarned('abc');
      write('reports/a.yaml', fileOf('a', 'finance'));
      await untilWarned('');
      expect(told()).toEqual([]);

      write('reports/a.yaml', broken);
      await untilWarned('abc');
      expect(told()).toEqual(notices);
    });

    it('an entity that the catalog refuses shows it too, and its owner is told after 15 minutes', async () => {
      const { api, portal, told, untilWarned, write } = await start();
      write('reports/b.yaml', fileOf('b', ''));
      await untilWarned('b');
      expect((await api.dashboard('b')).catalogWarnings[0]).toContain(
        'cannot process resource:default/b',
      );
      expect(told()).toEqual([]);
      portal.pass('15m');
      await untilWarned('b');
      expect(told()).toEqual(['finance: b: edits have no effect']);
    });
  },
  'SQLITE_3',
);
