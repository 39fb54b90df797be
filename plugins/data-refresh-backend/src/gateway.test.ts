import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { createMockDirectory } from '@backstage/backend-test-utils';
import { sql } from './__testUtils__/entities';
import {
  describeWithPostgres,
  postgresMajor,
  postgresUrl,
} from './__testUtils__/postgres';
import { S3Mock, TestBucket } from './__testUtils__/s3';
import {
  ALLOWED,
  describePortal,
  eventually,
  FILES,
} from './__testUtils__/TestPortal';

const VAULT = {
  type: 'postgres',
  runner: 'finance-dc',
  allowedLocations: ALLOWED,
};
const CONFIG = { admins: 'platform', sources: { files: FILES, vault: VAULT } };

describeWithPostgres('a gateway', () => {
  const folder = createMockDirectory();
  const started = [];
  // Taken, so that a gateway which tried to listen would fail to start.
  const port = createServer().listen(0, '127.0.0.1');
  afterEach(() => started.splice(0).forEach(child => child.kill('SIGKILL')));
  afterAll(() => port.close());
  const s3 = new S3Mock();
  beforeAll(() => s3.start());
  afterAll(() => s3.close());

  /** A process of its own, and the only holder of the source's password. */
  function startGateway({ db }, more = {}) {
    const {
      host,
      port: dbPort,
      user,
      password,
      database,
    } = db.client.config.connection;
    folder.setContent({
      'gateway.yaml': JSON.stringify({
        ...more,
        backend: {
          listen: { host: '127.0.0.1', port: port.address().port },
          workingDirectory: folder.path,
          database: {
            client: 'pg',
            connection: { host, port: dbPort, user, password },
            plugin: { 'data-refresh': { connection: { database } } },
          },
        },
        dataRefresh: {
          ...more.dataRefresh,
          gateway: { name: 'finance-dc' },
          sources: { vault: { ...VAULT, url: postgresUrl } },
        },
      }),
    });
    const child = spawn(
      process.execPath,
      [
        '--require',
        '@backstage/cli/config/nodeTransform.cjs',
        '__testUtils__/gatewayProcess.ts',
        '--config',
        folder.resolve('gateway.yaml'),
      ],
      {
        cwd: __dirname,
        env: { PATH: process.env.PATH, AWS_EC2_METADATA_DISABLED: 'true' },
      },
    );
    const gateway = { child, output: '' };
    [child.stdout, child.stderr].forEach(stream =>
      stream.on('data', text => (gateway.output += text)),
    );
    started.push(child);
    return gateway;
  }

  describePortal(
    'beside a portal',
    createPortal => {
      it('alone refreshes its source, and once stopped its runs fail', async () => {
        const portal = await createPortal();
        portal.now = Date.now();
        portal.declare('arr', {
          source: 'vault',
          ...sql('select 7 as n'),
          checks: [
            { name: 'here', dataset: 'main', grain: 'n', blocking: true },
            { name: 'in-the-portal', source: 'files', sql: 'select 1' },
          ],
        });
        const { api, work } = await portal.start(CONFIG);
        const admin = api.as('platform');
        await api.runNow('arr');
        await work();
        expect((await api.dashboard('arr')).activeRun.waitingFor).toBe(
          'gateway',
        );
        expect((await admin.ok('post', '/sources/vault/test')).ok).toBe(false);

        const { child } = startGateway(portal);
        const run = await eventually(
          async () => (await api.dashboard('arr')).lastRun,
        );
        expect(run).toMatchObject({
          status: 'succeeded',
          runner: expect.stringMatching(/^finance-dc \(/),
        });
        expect((await api.data('arr')).rows).toEqual([{ n: 7 }]);
        portal.now = Date.now();
        await work();
        expect((await api.checks('arr')).map(check => check.state)).toEqual([
          'passed',
          'failed',
        ]);
        expect((await admin.ok('get', '/runners')).items).toMatchObject([
          { gateway: 'finance-dc', alive: true },
        ]);

        child.kill('SIGTERM');
        expect(await once(child, 'exit')).toEqual([0, null]);
        await api.runNow('arr');
        portal.pass('14m');
        await work();
        expect((await api.dashboard('arr')).activeRun.status).toBe('queued');
        portal.pass('2m');
        await work();
        expect((await api.dashboard('arr')).failure.class).toBe(
          'runner_unavailable',
        );
      });

      it("stores in the portal's bucket", async () => {
        const bucket = await TestBucket.create(s3.url);
        const portal = await createPortal();
        portal.now = Date.now();
        portal.blobStore = await bucket.store();
        portal.declare('arr', { source: 'vault', ...sql('select 7 as n') });
        const { api } = await portal.start(CONFIG);
        await api.runNow('arr');

        startGateway(portal, bucket.config());
        await eventually(async () => (await api.dashboard('arr')).lastRun);
        expect((await api.data('arr')).rows).toEqual([{ n: 7 }]);
        expect(await bucket.keys()).toHaveLength(1);
        expect(await portal.db('blob_chunks')).toEqual([]);
      });

      it('refuses to start on another schema version', async () => {
        const portal = await createPortal();
        await portal.start(CONFIG);
        await portal
          .db('knex_migrations')
          .insert({ name: 'from_a_later_release.js' });
        const gateway = startGateway(portal);
        expect(await once(gateway.child, 'close')).toEqual([1, null]);
        expect(gateway.output).toContain('another schema version');
      });

      it('cannot be waited for by a check that runs elsewhere', async () => {
        const portal = await createPortal();
        portal.declare('arr', {
          checks: {
            name: 'c',
            source: 'vault',
            sql: 'select 1',
            blocking: true,
          },
        });
        const { api } = await portal.start(CONFIG);
        expect((await api.dashboard('arr')).reason).toContain(
          'no runner can reach them all',
        );
      });
    },
    `POSTGRES_${postgresMajor ?? 18}`,
  );
});
