import { runProgram, useDbtProject } from '../../../__testUtils__/dbtProject';
import { describePortal } from '../../../__testUtils__/TestPortal';

// `npm run test:interop` puts Python with the clients on the PATH, and starts PostgreSQL.
const SEND = `${__dirname}/../../../../../../scripts/interop/openlineage/send.py`;
const LIMIT_MS = 600_000;

describePortal(
  'real OpenLineage clients',
  createPortal => {
    const project = useDbtProject();

    /** `env` is what the manual says to set. */
    async function setUp(target) {
      const portal = await createPortal();
      // The clients stamp events with the real time, and send them while the test waits.
      Object.defineProperty(portal, 'now', { get: Date.now });
      portal.declare('job', {
        source: 'push',
        datasets: undefined,
        schedule: { every: '24h' },
        target,
      });
      const { api, server } = await portal.start();
      const env = {
        OPENLINEAGE_URL: `http://127.0.0.1:${server.address().port}`,
        OPENLINEAGE_ENDPOINT: '/api/data-refresh/keyed/lineage',
        OPENLINEAGE_API_KEY: (await api.key('job', 'report')).key,
      };
      return { env, read: () => api.dashboard('job') };
    }

    it(
      'report a failed child and a new attempt, from Python',
      async () => {
        const { env, read } = await setUp({ namespace: 'etl', job: 'app' });
        const send = async events => {
          const options = { env: { ...process.env, ...env } };
          expect(
            await runProgram('python', [SEND, ...events.split(' ')], options),
          ).toMatchObject({ status: 0 });
          return read();
        };

        expect(
          await send(
            'START:app:1 START:insert:a:app:1 FAIL:insert:a:app:1 COMPLETE:app:1',
          ),
        ).toMatchObject({
          verdict: 'failing',
          reason: '"insert" failed in the tool that runs the refresh.',
          failure: { detail: 'insert: No such table' },
        });
        expect(await send('START:app:2 FAIL:app:2')).toMatchObject({
          verdict: 'failing',
          consecutiveFailures: 2,
        });
        expect(await send('START:app:2 COMPLETE:app:2')).toMatchObject({
          verdict: 'up_to_date',
          lastRun: { number: 2, attempt: 2, rows: 7 },
        });
      },
      LIMIT_MS,
    );

    it.each(['dbt-ol', 'dbt-ol --consume-structured-logs'])(
      'leave a failed model standing through a run of another, from %s',
      async program => {
        const { env, read } = await setUp({
          namespace: 'dbt',
          job: 'dbt-run-shop',
        });
        const dbt = async command => {
          await project.run(`${program} ${command}`, env);
          return read();
        };

        await project.setSale({ quantity: 0 });
        await dbt('build');
        expect(await dbt('build --select customers')).toMatchObject({
          verdict: 'failing',
          reason: expect.stringContaining('orders'),
          lastRun: { status: 'succeeded' },
        });
        await project.setSale({ quantity: 1 });
        expect(await dbt('build')).toMatchObject({
          verdict: 'up_to_date',
          checks: { passed: 2, failed: [] },
        });
      },
      LIMIT_MS,
    );
  },
  'SQLITE_3',
);
