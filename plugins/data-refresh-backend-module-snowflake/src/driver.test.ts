import { createVerify, generateKeyPairSync } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
// eslint-disable-next-line @backstage/no-mixed-plugin-imports -- only tests use the plugin
import { createSourceRunner } from 'backstage-plugin-data-refresh-backend/testUtils';
import {
  failure,
  result,
  SnowflakeMock,
  success,
} from './__testUtils__/SnowflakeMock';
import { dialect } from './dialect';
import { snowflakeSourceType as type } from './snowflakeSourceType';

jest.setTimeout(120_000);

const LOGIN = '/session/v1/login-request';
const N = [{ name: 'N', type: 'text' }];
const mock = new SnowflakeMock();
const runner = createSourceRunner(type);

const settings = (rest = {}) => ({
  account: 'acme-analytics',
  url: mock.url,
  username: 'reader',
  token: 'pat',
  database: 'shop',
  warehouse: 'bi',
  ...rest,
});
const run = (options = {}, sql = 'select n from t') =>
  runner.run([sql], { settings: settings(), ...options });
const unfinished = success(
  { queryId: 'q1', getResultUrl: '/queries/q1/result' },
  '333333',
);
const chunked = (...rowCounts: number[]) =>
  result(N, [['0']], {
    returned: rowCounts.reduce((sum, count) => sum + count, 1),
    chunks: rowCounts.map((rowCount, index) => ({
      url: `${mock.url}/chunk${index}`,
      rowCount,
    })),
  });

beforeAll(async () => {
  await mock.start();
  // A proxy would not reach the mock.
  jest.replaceProperty(process, 'env', { PATH: process.env.PATH });
});
beforeEach(() => {
  mock.next = {};
  mock.requests.length = 0;
});
afterAll(() => Promise.all([runner.close(), mock.close()]));

describe('a Snowflake source', () => {
  it('runs a tagged query in a session of its own, and reports only its cost', async () => {
    const { costs } = await run({
      entityRef: 'resource:default/sales',
      timezone: 'Europe/Oslo',
      timeoutMs: 50_500,
    });

    const [{ data }] = mock.bodiesAt(LOGIN);
    const [session] = mock.bodiesAt('/queries/v1/query-request');
    expect(data.TOKEN).toBe('pat');
    expect(data.CLIENT_ENVIRONMENT.PLATFORM).toEqual(['disabled']);
    expect(session.sqlText).toContain("timezone = 'Europe/Oslo'");
    expect(session.sqlText).toContain('statement_timeout_in_seconds = 51');
    expect(JSON.parse(data.SESSION_PARAMETERS.QUERY_TAG)).toEqual({
      app: 'data-refresh',
      dashboard: 'resource:default/sales',
    });
    expect(costs).toEqual([{ bytesScanned: 4096, computeMs: 420 }]);
    expect(mock.requests.map(({ path }) => path)).toEqual([
      LOGIN,
      '/queries/v1/query-request',
      '/queries/v1/query-request',
      '/monitoring/queries/q1',
      '/session',
    ]);
  });

  it('signs in with an encrypted key, or as an OAuth client', async () => {
    const keys = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const privateKey = keys.privateKey.export({
      type: 'pkcs8',
      format: 'pem',
      cipher: 'aes-256-cbc',
      passphrase: 'right',
    });
    const withKey = privateKeyPassphrase =>
      settings({ token: undefined, privateKey, privateKeyPassphrase });
    const tokenUrl = `${mock.url}/oauth`;
    const oauth = { tokenUrl, clientId: 'id', clientSecret: 'secret' };
    await run({ settings: withKey('right') });
    await run({ settings: settings({ token: undefined, oauth }) });

    const [jwt, issued] = mock.bodiesAt(LOGIN).map(({ data }) => data.TOKEN);
    const [signed, signature] = jwt.split(/\.(?=[^.]*$)/);
    const verifier = createVerify('sha256').update(signed);
    expect(verifier.verify(keys.publicKey, signature, 'base64url')).toBe(true);
    expect(issued).toBe('issued');
    for (const wrong of [withKey('wrong'), settings({ oauth })]) {
      expect(type.settingsSchema.safeParse(wrong).success).toBe(false);
    }
  });

  it('keeps every digit, also inside nested values', async () => {
    const nested = '{"n": 12345678901234567890123}';
    const fields = [{ name: 'n', type: 'fixed' }];
    const values = [
      [{ type: 'fixed', precision: 38 }, '9'.repeat(38), '9'.repeat(38)],
      [{ type: 'fixed', precision: 4, scale: 2 }, '-0.50', '-0.50'],
      [{ type: 'real' }, '1e-07', 1e-7],
      [{ type: 'boolean' }, '0', false],
      [{ type: 'text' }, 'NULL', 'NULL'],
      [{ type: 'text' }, null, null],
      [{ type: 'date' }, '-165', '1969-07-20'],
      [{ type: 'time' }, '36000.000000001', '10:00:00.000000001'],
      [
        { type: 'timestamp_ntz' },
        '-0.000000001',
        '1969-12-31T23:59:59.999999999',
      ],
      [{ type: 'timestamp_ltz' }, '1804154400', '2027-03-04T10:00:00Z'],
      [
        { type: 'timestamp_tz' },
        '1804154400.123456789 1785',
        '2027-03-04T10:00:00.123456789Z',
      ],
      [{ type: 'object', fields }, nested, nested],
    ] as const;
    mock.next.select = [
      result(
        values.map(([column], i) => ({ ...column, name: `V${i}` })),
        [values.map(([, raw]) => raw)],
      ),
    ];

    const { datasets } = await run();
    expect(Object.values(datasets[0].rows[0])).toEqual(values.map(v => v[2]));
  });

  it('waits for an unfinished query, and reads every chunk through throttling', async () => {
    const numbers = Array.from({ length: 2000 }, (_, n) => String(n));
    const chunk = (from, to) => ({
      text: numbers
        .slice(from, to)
        .map(n => `["${n}"]`)
        .join(),
    });
    mock.next = {
      select: [{ status: 429, json: {} }, unfinished],
      '/queries/q1/result': [unfinished, chunked(1500, 499)],
      '/chunk0': [{ status: 503, text: 'Slow down' }, chunk(1, 1501)],
      '/chunk1': [chunk(1501, 2000)],
    };

    const { datasets } = await run();
    expect(datasets[0].rows.map(row => row.N)).toEqual(numbers);
  });

  it.each([
    ['is gone', { status: 404, text: 'No such key' }, 'connection_unreachable'],
    ['has too few rows', { text: '["1"]' }, 'query_error'],
    ['ends in the middle of a row', { text: '["1"],["' }, 'run_timeout'],
  ])('publishes nothing if a chunk %s', async (_, reply, kind) => {
    mock.next = { select: [chunked(2)], '/chunk0': [reply] };
    expect((await run({ timeoutMs: 3000 })).failure?.class).toBe(kind);
  });

  it.each([
    [LOGIN, failure('390144'), 'connection_auth', '390144'],
    [LOGIN, { status: 403, text: 'Forbidden' }, 'connection_auth', 'HTTP_403'],
    [
      'alter',
      result(N, [], { finalWarehouseName: null }),
      'connection_auth',
      'NO_SUCH_WAREHOUSE',
    ],
    [
      'select',
      failure('000904', "invalid identifier 'N'"),
      'schema_drift',
      "invalid identifier 'N'",
    ],
    [
      'select',
      failure('100051', 'Division by zero'),
      'query_error',
      'Division by zero',
    ],
    ['select', failure('000630'), 'run_timeout', '000630'],
  ])('classifies failure %# of %s', async (key, reply, kind, detail) => {
    mock.next[key] = [reply];
    expect((await run()).failure).toMatchObject({ class: kind, detail });
  });

  it('sends nothing but a query', async () => {
    expect((await run({}, 'drop table t')).failure?.class).toBe('query_error');
    expect(mock.statements).toEqual([]);
  });

  describe('asked about a table', () => {
    const columns = [
      { name: 'name', type: 'text' },
      { name: 'created_on', type: 'timestamp_ltz' },
      { name: 'rows', type: 'fixed', precision: 38 },
      { name: 'is_external', type: 'text' },
    ];
    const listed = (name, external = 'N') =>
      result(columns, [[name, '1700000000.000', '3', external]]);
    const about = async (...show) => {
      const token = [{ name: 'nanoseconds', type: 'fixed', precision: 38 }];
      mock.next = { show, select: [result(token, [['1804154400123000000']])] };
      const sql = dialect.tableMetadata!([
        { name: 'mart', quoted: true },
        { name: 'my_orders', quoted: false },
      ]);
      return (await run({}, sql)).datasets[0].rows.map(Object.values);
    };

    it('needs no warehouse', async () => {
      expect(await about(listed('MY_ORDERS'))).toEqual([
        [3, '2027-03-04T10:00:00.123Z'],
      ]);
      expect(mock.statements).toEqual([
        `show tables like 'MY_ORDERS' in schema "mart"`,
        `select system$last_change_commit_time('"mart"."MY_ORDERS"') as "nanoseconds"`,
      ]);
    });

    it('knows nothing exact of a view or an external table, and takes no other for it', async () => {
      const other = listed('MY-ORDERS');
      expect(await about(other, listed('MY_ORDERS'))).toEqual([[null, null]]);
      expect(await about(listed('MY_ORDERS', 'Y'))).toEqual([[null, null]]);
      expect(await about(other, other)).toEqual([]);
    });
  });

  it('cancels its query at the time-out, and on abort', async () => {
    const count = end =>
      mock.requests.filter(({ path }) => path === `/queries/q1/${end}`).length;
    mock.next = {
      select: [unfinished, unfinished],
      '/queries/q1/result': [{ hang: 'headers' }, { hang: 'headers' }],
    };
    expect((await run({ timeoutMs: 3000 })).failure?.class).toBe('run_timeout');
    expect(count('abort-request')).toBe(1);

    const controller = new AbortController();
    const aborted = run({ signal: controller.signal }).catch(String);
    while (count('result') < 2) {
      await sleep(20);
    }
    controller.abort(new Error('Cancelled'));

    expect(await aborted).toBe('Error: Cancelled');
    expect(count('abort-request')).toBe(2);
  });

  it.each([
    ['loaded_at', '"LOADED_AT"'],
    ['"loaded_at"', '"loaded_at"'],
    ['Loaded at', '"Loaded at"'],
    ['"a" or "b"', '"""a"" or ""b"""'],
  ])('names the column %s as %s', (name, sql) => {
    expect(dialect.identifier(name)).toBe(sql);
  });
});
