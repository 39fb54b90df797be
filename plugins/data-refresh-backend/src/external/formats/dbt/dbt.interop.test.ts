import { useDbtProject } from '../../../__testUtils__/dbtProject';
import { pathOf } from '../../../__testUtils__/TestClient';
import { startDbtPortal } from '../../../__testUtils__/postArtifacts';
import { describePortal } from '../../../__testUtils__/TestPortal';

// `npm run test:interop` puts dbt on the PATH, and starts PostgreSQL.
const PUSHED = {
  source: 'push',
  datasets: undefined,
  schedule: { every: '24h' },
};
const SCHEMA = 'models/schema.yml';
const RESULTS = 'target/run_results.json';
const LIMIT_MS = 600_000;

describePortal(
  'a real dbt',
  createPortal => {
    const project = useDbtProject();

    async function setUp(dashboards) {
      const portal = await createPortal();
      portal.now = Date.now();
      Object.entries(dashboards).forEach(([name, target]) =>
        portal.declare(name, { ...PUSHED, target }),
      );
      const { api, settle } = await portal.start();
      const post = async (file, names = Object.keys(dashboards)) => {
        portal.now = Date.now();
        const artifact = JSON.parse(project.read(file));
        for (const name of names) {
          await api.ok('post', `${pathOf(name)}/reports/dbt`, artifact);
        }
        await settle();
        const all = await Promise.all(
          Object.keys(dashboards).map(api.dashboard),
        );
        return all.map(({ verdict }) => verdict);
      };
      return {
        api,
        portal,
        post,
        /** Runs a command, posts its artifact, and resolves to each dashboard's verdict. */
        async dbt(command, names?) {
          await project.run(`dbt ${command}`);
          return post(
            command === 'source freshness' ? 'target/sources.json' : RESULTS,
            names,
          );
        },
      };
    }

    it(
      'leaves a failure standing through other commands, until the same thing succeeds',
      async () => {
        const { api, dbt, portal } = await setUp({
          all: undefined,
          some: { models: ['orders', 'customers'] },
        });
        const reason = async () => (await api.dashboard('all')).reason;
        const failedChecks = async () =>
          (await api.dashboard('some')).checks.failed;

        await project.setSale({
          quantity: 0,
          status: 'refunded',
          loaded_at: new Date(0),
        });
        expect(await dbt('build')).toEqual(['failing', 'failing']);
        const failedBuild = project.read(RESULTS);
        expect(await dbt('snapshot')).toEqual(['failing', 'failing']);
        expect(await dbt('run --select customers')).toEqual([
          'failing',
          'failing',
        ]);
        expect(await reason()).toBe(
          '"orders" failed in the tool that runs the refresh.',
        );

        // `orders` builds, its test fails, and that keeps `revenue` from building.
        await project.setSale({ quantity: 1 });
        project.write(RESULTS, failedBuild);
        expect(await dbt('retry')).toEqual(['failing', 'check_failed']);
        expect(await reason()).toBe(
          'A run failed before it had built "revenue".',
        );
        // A retry looks like a whole build, and must not be taken for one.
        expect(JSON.parse(project.read(RESULTS)).args).toMatchObject({
          which: 'build',
          select: [],
        });
        expect((await api.dashboard('some')).lastSuccessAt).not.toBeNull();

        await dbt('source freshness');
        expect(await failedChecks()).toHaveLength(2);
        project.edit(SCHEMA, '[paid]', '[paid, refunded]');
        await dbt('test');
        expect(await failedChecks()).toEqual([
          'dbt: freshness of shop.raw.sales',
        ]);
        expect(await dbt('build --empty')).toEqual(['failing', 'check_failed']);
        expect(await dbt('build')).toEqual(['check_failed', 'check_failed']);
        expect(portal.inbox.map(({ type }) => type)).not.toContain('recovery');

        await project.setSale({ loaded_at: new Date() });
        expect(await dbt('source freshness')).toEqual([
          'up_to_date',
          'up_to_date',
        ]);
        expect((await api.dashboard('all')).lastRun.streams).toMatchObject(
          ['countries', 'customers', 'orders', 'revenue', 'sales_history'].map(
            name => ({ name, state: 'succeeded' }),
          ),
        );
      },
      LIMIT_MS,
    );

    it(
      'shows that a test is deleted by the same selection, or by its manifest',
      async () => {
        const target = { models: ['orders'] };
        const { dbt, post } = await setUp({
          selected: undefined,
          listed: target,
        });
        const command = 'build --select tag:finance';

        await project.setSale({ status: 'refunded' });
        expect(await dbt(command)).toEqual(['failing', 'check_failed']);
        expect(await post('target/manifest.json')).toEqual([
          'failing',
          'check_failed',
        ]);

        project.edit(SCHEMA, / +- name: status[^]*/, '');
        expect(await dbt(command, ['selected'])).toEqual([
          'up_to_date',
          'check_failed',
        ]);
        expect(await post('target/manifest.json')).toEqual([
          'up_to_date',
          'up_to_date',
        ]);
      },
      LIMIT_MS,
    );

    it(
      'shows a whole project through a break, a partial run, a pull request, a rename and the repair',
      async () => {
        const portal = await createPortal();
        portal.now = Date.now();
        const { post, troubles, verdicts, read } = await startDbtPortal(portal);
        const dbt = async (command, env?) => {
          await project.run(`dbt ${command}`, env);
          portal.now = Date.now();
          const results =
            command === 'source freshness' ? 'target/sources.json' : RESULTS;
          return post(
            ...[results, 'target/manifest.json'].map(file =>
              project.read(file),
            ),
          );
        };
        const broken = {
          orders: 'failing',
          revenue: 'upstream_problem',
          takings: 'upstream_problem',
        };

        await project.setSale({ quantity: 0 });
        expect(await dbt('build')).toEqual(['kept', 'recorded']);
        await dbt('source freshness');
        expect(await troubles()).toEqual(broken);
        expect((await read('orders')).lastRun.failure.detail).toContain(
          'division by zero',
        );

        await project.setSale({ quantity: 1 });
        await dbt('run --select customers');
        expect(await dbt('build', { DBT_SCHEMA: 'pr_7' })).toEqual([
          'kept',
          'ignored',
        ]);
        expect(await troubles()).toEqual(broken);

        project.rename('models/orders.sql', 'models/sold.sql');
        project.edit('models/revenue.sql', 'orders', 'sold');
        project.edit(SCHEMA, 'name: orders', 'name: sold');
        await dbt('build');
        expect(await troubles()).toEqual({});
        expect(Object.keys(await verdicts()).sort()).toEqual([
          'countries',
          'customers',
          'paid_sales',
          'raw_sales',
          'revenue',
          'sales_history',
          'sold',
          'takings',
        ]);
        expect((await read('sold')).checks).toMatchObject({
          total: 2,
          passed: 2,
        });
      },
      LIMIT_MS,
    );
  },
  'SQLITE_3',
);
