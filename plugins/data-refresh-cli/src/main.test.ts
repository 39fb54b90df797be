import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import {
  createMockDirectory,
  mockCredentials,
} from '@backstage/backend-test-utils';
import { parseAllDocuments } from 'yaml';
import {
  AirflowMock,
  airflowToolType,
  ALLOWED,
  BROKEN,
  describePortal,
  eventually,
  FakeDbt,
  manifest,
  runResults,
} from './__testUtils__/backend';
import { invoke } from './__testUtils__/invoke';

const PUSHED = { source: 'push', datasets: undefined };
const has = expect.stringContaining;
const directory = createMockDirectory();

const envOf = server => ({
  DATA_REFRESH_URL: `http://127.0.0.1:${server.address().port}`,
  DATA_REFRESH_TOKEN: mockCredentials.service.token(),
});

/** Starts `run` as a process of its own, around a line of shell. */
function wrap(env, script) {
  const entry = require.resolve('../bin/fromSource.js');
  const child = spawn(
    process.execPath,
    [entry, 'run', 'export', '--', 'sh', '-c', script],
    {
      env: { PATH: process.env.PATH, ...env },
    },
  );
  const ended = Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return {
    child,
    ended: ended.then(([out, err, [code]]) => ({ out, err, code })),
  };
}

describePortal(
  'the command',
  createPortal => {
    async function setUp(prepare = _ => {}, config = {}) {
      const portal = await createPortal();
      portal.now = Date.now() + 60_000;
      portal.declare('revenue', {
        schedule: { times: ['06:00'], timezone: 'Europe/Lisbon' },
      });
      portal.declare('broken', BROKEN);
      portal.declare('export', PUSHED);
      prepare(portal);
      const replica = await portal.start(config);
      const env = envOf(replica.server);
      const cli = (words, more = {}) => invoke(words, { ...env, ...more });
      const json = async words => {
        const { out, err } = await cli(`${words} --json`);
        return out ? JSON.parse(out) : err;
      };
      /** Keeps the portal working while a command waits for it. */
      const during = async (pending, work) => {
        const timer = setInterval(work, 100);
        return pending.finally(() => clearInterval(timer));
      };
      return { portal, replica, env, cli, json, during };
    }

    it('gates on a type or a tag, and never on a filter that matches nothing', async () => {
      const { replica, cli } = await setUp(({ entities }) => {
        entities.get('broken').spec.type = 'table';
        entities.get('revenue').metadata.tags = ['gold'];
      });
      await replica.run('broken');
      expect(await cli('status')).toMatchObject({
        code: 1,
        out: expect.stringMatching(
          /^NAME +TYPE.*1 of 2 dashboards and 1 table\./s,
        ),
      });
      expect(await cli('status --type table')).toMatchObject({
        code: 1,
        out: has('1 of 1 table.'),
      });
      expect(await cli('status --tag gold')).toMatchObject({
        code: 0,
        out: has('0 of 1 dashboard.'),
      });
      expect(await cli('status --project shpo')).toMatchObject({
        code: 2,
        err: has('matches these filters'),
      });
    });

    it('refreshes, and gates on the outcome', async () => {
      const { replica, cli, json } = await setUp();
      expect(await cli('refresh revenue --wait')).toMatchObject({
        code: 0,
        out: 'Run 1 succeeded, 1 row.\n',
      });
      expect(await cli('status revenue')).toMatchObject({
        code: 0,
        out: has('up to date'),
      });
      expect(await cli('refresh broken --wait')).toMatchObject({
        code: 1,
        out: has('no_such_column'),
      });
      expect(await cli('status')).toMatchObject({
        code: 1,
        out: has('1 of 3 dashboards'),
      });

      await replica.api.ok(
        'patch',
        '/dashboards/resource/default/broken/settings',
        { state: 'archived' },
      );
      expect(await cli('status')).toMatchObject({
        code: 0,
        out: expect.stringMatching(/broken +failing \(archived\).*0 of 3/s),
      });

      await replica.run('revenue');
      expect(await json('history revenue --limit 1')).toMatchObject([
        { number: 2 },
      ]);
      expect((await cli('history broken')).out).toMatch(/^1 +failed/m);
      expect(
        await json('activity --status failed --kind run --since 1h'),
      ).toMatchObject([{ entityRef: 'resource:default/broken' }]);
    });

    it('waits for a run that is in flight already, up to a limit', async () => {
      const { replica, cli } = await setUp(
        portal => portal.declare('far', { source: 'far' }),
        {
          sources: {
            far: {
              type: 'postgres',
              runner: 'lisbon',
              allowedLocations: ALLOWED,
            },
          },
        },
      );
      await replica.api.runNow('far');
      expect(await cli('refresh far --timeout 1s')).toMatchObject({
        code: 2,
        err: expect.stringMatching(
          /already in flight[^]*Run 1 queued[^]*Gave up/,
        ),
      });
    });

    it('changes only what is named in a schedule', async () => {
      const { cli, json } = await setUp();
      expect(
        (await cli('schedule set revenue --weekly mon,thu')).out,
      ).toContain('mon, thu at 06:00 (Europe/Lisbon)');
      expect(
        await json(
          'schedule set revenue --off --times 7pm --notify group:sales',
        ),
      ).toMatchObject({
        schedule: { value: { times: ['19:00'], days: ['mon', 'thu'] } },
        state: { value: 'paused' },
        alertsTo: { value: ['group:default/sales'] },
      });
      await cli('schedule set revenue --on --daily --timezone Asia/Tokyo');
      expect((await cli('schedule show')).out).toMatch(
        /revenue +active.*daily at 19:00 \(Asia\/Tokyo\)/,
      );
      await cli('schedule revert revenue');
      expect((await cli('schedule show revenue')).out).toMatch(
        /06:00.*from the catalog/,
      );
    });

    it('acknowledges, mutes and manages keys', async () => {
      const { replica, cli, json } = await setUp();
      await replica.api.report('export', { id: 1, status: 'failed' });
      await replica.settle();
      expect(await cli('ack export')).toMatchObject({ code: 0 });
      expect(
        await json('mute broken --until 2h --reason Moving'),
      ).toMatchObject({ mute: { reason: 'Moving' } });
      expect(await json('unmute broken')).toMatchObject({ mute: null });

      const { id, hint } = await json('keys create export --purpose ping');
      expect((await cli('keys list export')).out).toContain(hint);
      await cli(`keys revoke export ${id}`);
      expect(await json('keys list export')).toEqual([]);
    });

    it('lists, notes and acknowledges incidents', async () => {
      const { replica, cli, json } = await setUp();
      await replica.api.report('export', { id: 1, status: 'failed' });
      await replica.settle();
      const [{ id }] = await json('incidents --search export --tier 2');
      expect((await cli('incidents list')).out).toMatch(
        /export .* not acknowledged/,
      );

      await cli(`incidents note ${id} Investigating --for-readers`);
      await cli(`incidents ack ${id}`);
      expect((await cli(`incidents show ${id}`)).out).toMatch(
        /Note for readers: Investigating\n.*Acknowledged/,
      );
      expect(await json(`incidents assign ${id} nobody`)).toMatchObject({
        id,
        assignee: null,
      });
      expect(await json('incidents --search export --unacknowledged')).toEqual(
        [],
      );
      expect(await json('incidents --closed')).toEqual([]);
    });

    it('plans, lists and ends maintenance', async () => {
      const { cli, json } = await setUp();
      const { id, dashboards } = await json(
        'maintenance plan export --source files --until 2h --reason Moving',
      );
      expect(dashboards).toBe(3);
      expect((await cli('maintenance list')).out).toMatch(
        /export, files +3 +Moving/,
      );
      expect((await cli('status export')).out).toContain('under maintenance');
      await cli(`maintenance end ${id}`);
      expect(await json('maintenance list')).toEqual([]);
    });

    it('says what to do about a mistake', async () => {
      const { cli } = await setUp();
      for (const [words, advice, env] of [
        ['status revnue', 'Did you mean "revenue"?'],
        ['status', 'Set DATA_REFRESH_TOKEN', { DATA_REFRESH_TOKEN: '' }],
        [
          'status',
          'refused the token',
          { DATA_REFRESH_TOKEN: mockCredentials.service.invalidToken() },
        ],
        ['status', 'Set DATA_REFRESH_URL', { DATA_REFRESH_URL: 'portal:7007' }],
        ['activity --kind rnu', 'Did you mean "run"?'],
        ['activity --since 2027-02-30', 'Expected a length'],
        ['schedule set export --daily', 'Say when with --times'],
        ['schedule set revenue', 'Say what to change'],
        ['schedule set revenue --times 25:00', 'Expected a time of day'],
        ['report dbt export nowhere', 'Run dbt first'],
      ]) {
        expect(await cli(words, env)).toEqual({
          code: 2,
          out: '',
          err: has(advice),
        });
      }
    });

    it('finds a name in another namespace, unless it is ambiguous', async () => {
      const { cli, json } = await setUp(portal => {
        for (const [name, namespace] of [
          ['stock', 'eu'],
          ['costs', 'eu'],
          ['costs', 'us'],
        ]) {
          portal.declare(
            name + namespace,
            {},
            { metadata: { name, namespace } },
          );
        }
      });
      expect(await json('status stock')).toMatchObject({
        entityRef: 'resource:eu/stock',
      });
      expect((await cli('status costs')).err).toContain('resource:us/costs');
    });

    it('wraps a job, passing on its input, output and status', async () => {
      const { env, json } = await setUp();
      const { child, ended } = wrap(env, 'cat; echo oops >&2; exit 3');
      child.stdin.end('rows');
      expect(await ended).toEqual({ out: 'rows', err: 'oops\n', code: 3 });
      expect(await json('history export')).toMatchObject([
        { status: 'failed', failure: { detail: 'sh exited with status 3.' } },
      ]);
    });

    it('reports the start of a job, and passes a signal on to it', async () => {
      const { env, json } = await setUp();
      const { child, ended } = wrap(env, 'exec sleep 30');
      await eventually(async () => (await json('status export')).activeRun);
      child.kill('SIGTERM');
      expect((await ended).code).toBe(143);
      expect(await json('history export')).toMatchObject([
        { status: 'failed' },
      ]);
    });

    it('reports a success, and a job that cannot start', async () => {
      const { cli, json } = await setUp();
      const env = { PATH: process.env.PATH };
      expect((await cli('run export -- true --json', env)).code).toBe(0);
      expect((await cli('run export -- no-such-job', env)).code).toBe(127);
      expect(await json('history export')).toMatchObject([
        { status: 'failed' },
        { status: 'succeeded' },
      ]);
    });

    it('gives no length to a job that never reported its end', async () => {
      const { portal, replica, cli } = await setUp();
      await replica.api.report('export', { id: '1', status: 'running' });
      portal.pass('25h');
      await replica.sweep();
      expect((await cli('history export')).out).toMatch(
        /^1 +failed .*Z +- +- +\S/m,
      );
    });

    it("sends dbt's artifacts, though one is broken", async () => {
      const { cli, json } = await setUp();
      const artifact = {
        metadata: {
          dbt_schema_version:
            'https://schemas.getdbt.com/dbt/run-results/v6.json',
          generated_at: new Date().toISOString(),
          invocation_id: 'first',
        },
        args: { which: 'build' },
        results: [
          { unique_id: 'model.shop.orders', status: 'success' },
          { unique_id: 'test.shop.unique_id', status: 'fail' },
        ],
      };
      directory.setContent({
        'sources.json': '{',
        'run_results.json': `\uFEFF${JSON.stringify(artifact)}`,
      });
      expect(await cli(['report', 'dbt', 'export', directory.path])).toEqual({
        code: 2,
        out: has('recorded a run and 1 check'),
        err: has('sources.json was not recorded'),
      });
      expect((await json('status export')).verdict).toBe('check_failed');
    });

    it('sends a manifest of any size, after the results', async () => {
      const { portal, cli, json } = await setUp();
      const project = manifest(portal.now, ['orders']);
      project.nodes['model.shop.orders'].raw_code = 'x'.repeat(
        33 * 1024 * 1024,
      );
      directory.setContent({
        'manifest.json': JSON.stringify(project),
        'run_results.json': JSON.stringify(
          runResults(portal.now - 1000, 'build', {
            orders: 'success',
            'test.gone': 'fail',
          }),
        ),
      });
      expect(
        (await cli(['report', 'dbt', 'export', directory.path])).code,
      ).toBe(0);
      expect((await json('status export')).checks.total).toBe(0);
    });

    it("sends a project's folder, and from an Airflow task its ids", async () => {
      const shop = { type: 'dbt', owner: 'group:default/finance' };
      const { portal, replica, cli, json } = await setUp(undefined, {
        projects: { shop },
      });
      const queries = [];
      replica.server.prependListener('request', ({ url }) =>
        queries.push(url.split('?')[1]),
      );
      const dbt = new FakeDbt(portal, { orders: {}, 'seed.rates': {} });
      const send = (files, env?) => {
        directory.setContent({
          'manifest.json': JSON.stringify(files.manifest),
          'run_results.json': JSON.stringify(files.results),
        });
        return cli(['report', 'project', 'shop', directory.path], env);
      };

      const inAirflow = {
        AIRFLOW_CTX_DAG_ID: 'etl',
        AIRFLOW_CTX_DAG_RUN_ID: 'a+b',
        AIRFLOW_CTX_TASK_ID: 'dbt',
        AIRFLOW_CTX_TRY_NUMBER: '2',
      };
      expect(
        await send(dbt.run({ 'seed.rates': 'error' }), inAirflow),
      ).toMatchObject({
        code: 0,
        out: has('manifest.json: recorded, with 2 nodes.'),
      });
      expect(queries[0]).toBe('dag=etl&dagRun=a%2Bb&task=dbt&attempt=2');

      // Only its manifest shows that a developer's `dbt seed` is not production's.
      const seeded = dbt.run({}, { select: ['seed.rates'], schema: 'mine' });
      expect((await send(seeded)).out).toContain('ignored');
      await replica.discover();
      expect((await json('status resource:shop/rates')).verdict).toBe(
        'failing',
      );
    });

    it('discovers the targets that have no dashboard', async () => {
      const mock = await new AirflowMock(3).start();
      try {
        const [declared, fresh] = [mock.addTarget(), mock.addTarget()];
        const { replica, cli, during } = await setUp(
          portal => {
            portal.toolTypes.push(airflowToolType);
            portal.declare('dag', {
              ...PUSHED,
              source: 'tool',
              target: declared,
            });
          },
          {
            sources: {
              tool: {
                type: 'airflow',
                allowedLocations: ALLOWED,
                ...mock.settings,
              },
            },
          },
        );
        const { out } = await during(cli('discover tool --owner sales'), () =>
          replica.watchers.wake(),
        );
        expect(parseAllDocuments(out).map(each => each.toJS().spec)).toEqual([
          {
            type: 'dashboard',
            owner: 'sales',
            refresh: { source: 'tool', target: fresh },
          },
        ]);
        directory.setContent({ 'found.yaml': out });
        expect(
          (await cli(['validate', directory.resolve('found.yaml')])).code,
        ).toBe(0);
      } finally {
        await mock.close();
      }
    });

    it("fails on the doctor's faults, and shows what was not examined", async () => {
      const { replica, cli } = await setUp();
      expect(await cli('doctor')).toMatchObject({
        code: 1,
        out: has('It has never run'),
      });
      await replica.work();
      await replica.runner.tick();
      expect(await cli('doctor')).toMatchObject({
        code: 0,
        out: has('not examined  channel'),
      });
    });
  },
  'SQLITE_3',
);

describe('with something else at the URL', () => {
  let server;
  afterEach(() => server.close().closeAllConnections());

  async function serve(handle) {
    server = createServer(handle).listen(0, '127.0.0.1');
    await once(server, 'listening');
    return envOf(server);
  }

  it.each([
    [200, { 'Content-Type': 'text/html' }, 'not as a backend'],
    [404, {}, 'not as a backend'],
    [301, { Location: '/login' }, 'redirects to /login'],
    [502, {}, 'any proxy'],
  ])('explains a %i', async (status, headers, advice) => {
    const env = await serve((_, response) =>
      response.writeHead(status, headers).end(),
    );
    expect(await invoke('refresh a', env)).toMatchObject({
      code: 2,
      err: has(advice),
    });
  });

  it.each([
    ['hangs up', request => request.destroy(), {}],
    ['never answers', () => {}, {}],
    ['has no token for it', () => {}, { DATA_REFRESH_TOKEN: '' }],
  ])(
    'runs a job though the portal %s',
    async (_, handle, more) => {
      const env = { ...(await serve(handle)), ...more };
      expect(await wrap(env, 'echo done').ended).toEqual({
        code: 0,
        out: 'done\n',
        err: has('not reported'),
      });
    },
    60_000,
  );
});
