import { setTimeout as sleep } from 'node:timers/promises';
// eslint-disable-next-line @backstage/no-mixed-plugin-imports -- only tests use the plugin
import { createSourceRunner } from 'backstage-plugin-data-refresh-backend/testUtils';
import { TrinoMock } from './__testUtils__/TrinoMock';
import { trinoSourceType } from './trinoSourceType';

jest.setTimeout(60_000);

describe('the trino driver', () => {
  const runner = createSourceRunner(trinoSourceType);
  let trino: TrinoMock;
  beforeEach(async () => {
    trino = await new TrinoMock().start();
  });
  afterEach(() => trino.close());
  afterAll(() => runner.close());

  const run = (options = {}, sql = 'select n from t; -- all') =>
    runner.run([sql], {
      settings: { url: `${trino.url}/trino/`, username: 'a', password: 'b' },
      ...options,
    });
  const sent = (method: string) =>
    trino.requests.filter(each => each.method === method);
  const failing = (errorName: string) => ({
    error: { errorName, message: 'It went wrong' },
  });

  it('reads every page once and exactly, through passing failures', async () => {
    trino.pages = [
      {},
      { data: '[[9223372036854775807]]', before: [{ status: 503 }] },
      {},
      { data: '[[-9007199254740993],[null]]', before: [{ status: 429 }] },
      {},
    ];
    const { datasets, costs } = await run({
      entityRef: 'resource:default/a,b',
      timezone: 'Asia/Tokyo',
    });

    expect(datasets[0].rows).toEqual([
      { n: '9223372036854775807' },
      { n: '-9007199254740993' },
      { n: null },
    ]);
    expect(costs).toEqual([{ bytesScanned: 500, computeMs: 50 }]);
    expect(sent('POST')[1]).toMatchObject({
      path: '/trino/v1/statement',
      body: 'select n from t',
      headers: {
        authorization: `Basic ${btoa('a:b')}`,
        'x-trino-user': 'a',
        'x-trino-time-zone': 'Asia/Tokyo',
        'x-trino-client-tags': 'resource:default/a%2Cb',
        'x-trino-session': expect.stringMatching(/^query_max_run_time=\d+ms$/),
      },
    });
    expect(sent('DELETE')).toEqual([]);
  });

  it.each([
    [failing('DIVISION_BY_ZERO'), 'query_error'],
    [failing('ADMINISTRATIVELY_KILLED'), 'query_error'],
    [failing('COLUMN_NOT_FOUND'), 'schema_drift'],
    [failing('EXCEEDED_TIME_LIMIT'), 'run_timeout'],
    [failing('EXCEEDED_GLOBAL_MEMORY_LIMIT'), 'too_large'],
    [failing('SERVER_SHUTTING_DOWN'), 'connection_unreachable'],
    [{ state: 'RUNNING' }, 'query_error'],
    [{ before: [{ json: {} }] }, 'connection_unreachable'],
    [
      { before: [{ text: '{"id":"query","data":[[2' }] },
      'connection_unreachable',
    ],
    [{ before: [{ status: 410 }] }, 'connection_unreachable'],
    [{ before: [{ status: 401 }] }, 'connection_auth'],
  ])(
    'publishes no result that ends in %j, and keeps its cost',
    async (last, kind) => {
      trino.pages = [{ data: '[[1]]' }, last];
      expect(await run()).toMatchObject({
        failure: { class: kind, dataset: 'd0' },
        costs: [{ computeMs: expect.any(Number) }],
      });
    },
  );

  it.each([
    [{ before: [{ status: 403 }] }, 'connection_auth', 'HTTP_403'],
    [failing('PERMISSION_DENIED'), 'connection_auth', 'PERMISSION_DENIED'],
    [
      failing('SERVER_STARTING_UP'),
      'connection_unreachable',
      'SERVER_STARTING_UP',
    ],
    [
      { before: [{ text: '<p>Sign in' }] },
      'connection_unreachable',
      'NOT_TRINO',
    ],
    [
      { before: [{ status: 302, headers: { location: '/login' } }] },
      'connection_unreachable',
      'HTTP_302',
    ],
  ])('takes %j at the sign-in for an outage', async (page, kind, detail) => {
    trino.signIn = [page];
    expect((await run()).failure).toEqual({ class: kind, detail });
  });

  it.each(['abort', 'time-out'])(
    'cancels on the server at an %s',
    async cause => {
      const waiting = [{ hang: 'headers' as const }];
      trino.pages = [{}, { before: waiting }];
      const controller = new AbortController();
      const outcome = run({
        signal: controller.signal,
        timeoutMs: cause === 'abort' ? 60_000 : 2000,
      }).then(({ failure }) => failure?.class, String);
      if (cause === 'abort') {
        while (waiting.length > 0) {
          await sleep(10);
        }
        controller.abort('Cancelled');
      }

      expect(await outcome).toBe(
        cause === 'abort' ? 'Cancelled' : 'run_timeout',
      );
      expect(sent('DELETE')).toMatchObject([
        { path: '/trino/v1/statement/executing/query/1' },
      ]);
    },
  );

  it('sends no write', async () => {
    expect((await run({}, 'drop table t')).failure?.class).toBe('query_error');
    expect(sent('POST').map(({ body }) => body)).toEqual(['select 1']);
  });
});
