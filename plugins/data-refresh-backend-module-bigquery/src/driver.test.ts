import { setTimeout as sleep } from 'node:timers/promises';
// eslint-disable-next-line @backstage/no-mixed-plugin-imports -- only tests use the plugin
import { createSourceRunner } from 'backstage-plugin-data-refresh-backend/testUtils';
import { failure, GoogleMock, page } from './__testUtils__/GoogleMock';
import { bigquerySourceType as type } from './bigquerySourceType';
import { dialect } from './dialect';

jest.setTimeout(120_000);

const mock = new GoogleMock();
const runner = createSourceRunner(type);
const N = [{ name: 'n', type: 'INTEGER' }];

const settings = (rest = {}) => ({
  project: 'acme-data',
  credentials: mock.key,
  url: mock.url,
  ...rest,
});
const run = (sql = 'select n from t', options = {}) =>
  runner.run([sql], { settings: settings(), ...options });
const inserted = () => mock.callsOf('insert').map(c => JSON.parse(c.body));

beforeAll(async () => {
  await mock.start();
  // The client's search for an ambient identity ends at the mock.
  jest.replaceProperty(process, 'env', {
    PATH: process.env.PATH,
    GCE_METADATA_HOST: new URL(mock.url).host,
  });
});
beforeEach(() => {
  mock.next = {};
  mock.requests.length = 0;
});
afterAll(() => Promise.all([runner.close(), mock.close()]));

describe('a BigQuery source', () => {
  it('runs a capped and labelled job where its tables are, and reports the cost', async () => {
    const { costs } = await run('select n from t', {
      settings: settings({ dataset: 'mart' }),
      entityRef: 'resource:default/Sales.EU',
      timezone: 'Europe/Oslo',
      timeoutMs: 50_000,
    });

    expect(inserted().map(job => job.configuration)).toEqual([
      {
        jobTimeoutMs: '50000',
        labels: {
          app: 'data-refresh',
          kind: 'resource',
          namespace: 'default',
          dashboard: 'sales_eu',
        },
        query: {
          query: 'select n from t',
          useLegacySql: false,
          maximumBytesBilled: '10737418240',
          connectionProperties: [{ key: 'time_zone', value: 'Europe/Oslo' }],
          defaultDataset: { projectId: 'acme-data', datasetId: 'mart' },
        },
      },
    ]);
    const [{ query, headers }] = mock.callsOf('results');
    expect(query.get('location')).toBe('europe-west2');
    expect(query.get('formatOptions.useInt64Timestamp')).toBe('true');
    expect(headers.authorization).toBe('Bearer of-the-key');
    expect(mock.callsOf('metadata')).toEqual([]);
    expect(mock.callsOf('cancel')).toEqual([]);
    expect(costs).toEqual([
      { bytesScanned: 4096, bytesBilled: 10485760, computeMs: 37 },
    ]);
  });

  it('keeps every digit, also inside records and arrays', async () => {
    const wide = `${'9'.repeat(38)}.${'1'.repeat(38)}`;
    const at = { name: 'at', type: 'TIMESTAMP' };
    const values = [
      [{ type: 'INTEGER' }, '-9223372036854775808', '-9223372036854775808'],
      [{ type: 'BIGNUMERIC' }, wide, wide],
      [{ type: 'FLOAT' }, '1.0E-7', 1e-7],
      [{ type: 'BOOLEAN' }, 'false', false],
      [{ type: 'STRING' }, '', ''],
      [{ type: 'DATE' }, null, null],
      [at, '-1', '1969-12-31T23:59:59.999999Z'],
      [at, '253402300799999999', '9999-12-31T23:59:59.999999Z'],
      [
        { type: 'RANGE', rangeElementType: { type: 'TIMESTAMP' } },
        '[1000000, UNBOUNDED)',
        '[1970-01-01T00:00:01Z, UNBOUNDED)',
      ],
      [
        { type: 'RECORD', mode: 'REPEATED', fields: [...N, at] },
        [{ v: { f: [{ v: '9007199254740993' }, { v: null }] } }],
        [{ n: '9007199254740993', at: null }],
      ],
    ] as const;
    mock.next.results = [
      page(
        values.map(([field], i) => ({ ...field, name: `v${i}` })),
        [values.map(([, raw]) => raw)],
      ),
    ];

    const { datasets } = await run();
    expect(Object.values(datasets[0].rows[0])).toEqual(values.map(v => v[2]));
  });

  it('waits for an unfinished job, and reads every page through throttling', async () => {
    const rest = { totalRows: '3' };
    mock.next.results = [
      { json: { jobComplete: false } },
      page(N, [['1']], { ...rest, pageToken: 'a' }),
      failure(403, 'rateLimitExceeded'),
      page(N, [], { ...rest, pageToken: 'b' }),
      page(N, [['2'], ['3']], rest),
    ];

    const { datasets } = await run();
    expect(datasets[0].rows.map(row => Number(row.n))).toEqual([1, 2, 3]);
    expect(
      mock.callsOf('results').map(({ query }) => query.get('pageToken')),
    ).toEqual([null, null, 'a', 'a', 'b']);
  });

  it('starts no second job when a request is repeated', async () => {
    mock.next.insert = [
      failure(503, 'backendError'),
      failure(409, 'duplicate'),
    ];

    expect((await run()).failure).toBeUndefined();
    const [first, second] = inserted();
    expect(second.jobReference).toEqual(first.jobReference);
  });

  it.each([
    ['fails', failure(403, 'accessDenied'), 'query_error'],
    ['is cut short', { text: '{"rows": [{"f"' }, 'connection_unreachable'],
    ['has too few rows', page(N, []), 'query_error'],
  ])('publishes nothing if a later page %s', async (_, reply, kind) => {
    const first = page(N, [['1']], { totalRows: '2', pageToken: 'a' });
    mock.next.results = [first, reply];

    const result = await run();
    expect(result.failure?.class).toBe(kind);
    expect(result.costs).toHaveLength(1);
  });

  it('finds the end of a statement outside quotes and comments', async () => {
    const sql = "select '', 'a\\';', '''it's;''', `b;` # c;\n/* ; */ from t";
    await run(`${sql}; -- note`);
    const script = await run(`${sql}; delete from t where true`);

    expect(inserted().map(job => job.configuration.query.query)).toEqual([sql]);
    expect(script.failure?.detail).toBe('A query must be one statement');
  });

  it.each(['DELETE', 'SCRIPT', 'EXPORT_DATA', undefined])(
    'starts no job of the type %s',
    async statementType => {
      mock.next.dryRun = [
        { json: { statistics: { query: { statementType } } } },
      ];

      expect((await run()).failure?.class).toBe('query_error');
      expect(inserted()).toEqual([]);
    },
  );

  it.each([
    [
      'token',
      { status: 400, json: { error: 'invalid_grant' } },
      'connection_auth',
      'HTTP_400',
    ],
    [
      'signIn',
      failure(403, 'accessDenied'),
      'connection_auth',
      'ACCESS_DENIED',
    ],
    ['signIn', failure(404, 'notFound'), 'connection_auth', 'NOT_FOUND'],
    [
      'dryRun',
      failure(404, 'notFound', 'Not found: Table t'),
      'schema_drift',
      'Table t',
    ],
    [
      'dryRun',
      failure(400, 'invalidQuery', 'Unrecognized name: n at [1:8]'),
      'schema_drift',
      'name: n',
    ],
    [
      'dryRun',
      failure(400, 'invalidQuery', 'Syntax error'),
      'query_error',
      'Syntax',
    ],
    [
      'results',
      failure(400, 'bytesBilledLimitExceeded'),
      'too_large',
      'maximumBytesBilled',
    ],
    [
      'results',
      failure(
        499,
        'stopped',
        'Job execution was cancelled: Job timed out after 2s',
      ),
      'run_timeout',
      'STOPPED',
    ],
    [
      'get',
      {
        json: {
          status: {
            errorResult: {
              reason: 'invalidQuery',
              message: 'division by zero',
            },
          },
        },
      },
      'query_error',
      'by zero',
    ],
  ])('classifies failure %# of %s', async (method, reply, kind, detail) => {
    mock.next[method] = [reply];

    expect((await run()).failure).toMatchObject({
      class: kind,
      detail: expect.stringContaining(detail),
    });
  });

  it.each([
    ['a table', { type: 'TABLE' }, [3, '2027-03-04T10:00:00Z']],
    ['a view', { type: 'VIEW' }, [null, null]],
    ['a streamed table', { type: 'TABLE', streamingBuffer: {} }, [null, null]],
  ])('gives what is exact of %s, with no job', async (_, table, row) => {
    const json = { numRows: '3', lastModifiedTime: '1804154400000', ...table };
    mock.next.table = [{ json }, failure(404, 'notFound')];
    const sql = dialect.tableMetadata!([
      { name: 'other.mart.orders', quoted: true },
    ]);

    const { datasets } = await runner.run([sql, sql], { settings: settings() });
    expect(datasets.map(({ rows }) => rows.map(Object.values))).toEqual([
      [row],
      [],
    ]);
    expect(mock.callsOf('table')[0].path).toMatch(
      /projects\/other\/datasets\/mart\/tables\/orders$/,
    );
    expect(inserted()).toEqual([]);
  });

  it('cancels its job at the time-out, and on abort', async () => {
    mock.next.results = [{ hang: 'headers' }, { hang: 'headers' }];
    const late = await run('select n from t', { timeoutMs: 3000 });
    expect(late.failure?.class).toBe('run_timeout');

    const controller = new AbortController();
    const aborted = run('select n from t', { signal: controller.signal }).catch(
      String,
    );
    while (mock.callsOf('results').length < 2) {
      await sleep(20);
    }
    controller.abort(new Error('Cancelled'));

    expect(await aborted).toBe('Error: Cancelled');
    expect(mock.callsOf('cancel').map(({ path }) => path)).toEqual(
      inserted().map(job => expect.stringContaining(job.jobReference.jobId)),
    );
  });

  it("signs in with the machine's identity only when told to", async () => {
    const ambient = settings({ credentials: 'ambient' });
    await run('select n from t', { settings: ambient });

    expect(mock.callsOf('insert')[0].headers.authorization).toBe(
      'Bearer of-the-machine',
    );
    const unset = settings({ credentials: undefined });
    expect(type.settingsSchema.safeParse(unset).success).toBe(false);
  });

  it.each([
    ['1.5 TB', 1.5 * 1024 ** 4],
    [20_000_000, 20_000_000],
    [0, undefined],
    ['lots', undefined],
  ])('reads a cap of %s', (maximumBytesBilled, bytes) => {
    const { data } = type.settingsSchema.safeParse(
      settings({ maximumBytesBilled, credentials: JSON.stringify(mock.key) }),
    );
    expect(data?.maximumBytesBilled).toBe(bytes);
  });
});
