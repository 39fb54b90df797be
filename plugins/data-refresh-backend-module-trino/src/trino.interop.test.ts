import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
// eslint-disable-next-line @backstage/no-mixed-plugin-imports -- only tests use the plugin
import { createSourceRunner } from 'backstage-plugin-data-refresh-backend/testUtils';
import { describeSourceContract } from 'backstage-plugin-data-refresh-node/testUtils';
import { execute, listQueries } from './__testUtils__/realTrino';
import { trinoSourceType } from './trinoSourceType';

// `npm run test:interop` starts Trino.
const { TRINO_SECURE_URL, TRINO_CA, TRINO_PASSWORD } = process.env;
const ENDLESS = 'select sum(quantity) as endless from tpch.sf10000.lineitem';

const schema = `s${Date.now()}`;
const anonymous = { url: TRINO_SECURE_URL, ca: TRINO_CA };
const settings = {
  ...anonymous,
  username: 'portal',
  password: TRINO_PASSWORD,
  catalog: 'memory',
  schema,
};

function tokenOf(sub: string, key = process.env.TRINO_TOKEN_KEY!) {
  const claims = [{ alg: 'HS256' }, { sub }]
    .map(part => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${claims}.${createHmac('sha256', key).update(claims).digest('base64url')}`;
}

jest.setTimeout(120_000);
beforeAll(async () => {
  await execute(`create schema memory.${schema}`);
  await execute(
    `create table memory.${schema}.orders as select * from (values 1, 2, 3) t (id)`,
  );
});

const WIDE = '1234567890123456789012345678.0123456789';

describeSourceContract({
  type: trinoSourceType,
  createRunner: createSourceRunner,
  settings: () => settings,
  wrongCredentials: () => ({ ...settings, password: 'wrong' }),
  settingsAt: port => ({ url: `http://127.0.0.1:${port}`, username: 'portal' }),
  table: 'orders',
  values: [
    ['9223372036854775807', 'bigint', '9223372036854775807'],
    ['-9007199254740993', 'bigint', '-9007199254740993'],
    ["tinyint '-128'", 'smallint', -128],
    [`decimal '${WIDE}'`, 'decimal', WIDE],
    [`decimal '-${'9'.repeat(38)}'`, 'decimal', `-${'9'.repeat(38)}`],
    ['cast(0 as decimal(30, 12))', 'decimal', '0.000000000000'],
    ['1e-1 + 2e-1', 'double', 0.30000000000000004],
    ['1.2345678901234567e18', 'double', 1.2345678901234568e18],
    ['-infinity()', 'double', '-Infinity'],
    ["real '0.1'", 'float', 0.1],
    ['true', 'boolean', true],
    ['null', 'text', null],
    ["''", 'text', ''],
    [`'é😀", 12345678901234567\\'`, 'text', 'é😀", 12345678901234567\\'],
    ["x'00ff'", 'blob', '\\x00ff'],
    ["ipaddress '10.0.0.1'", 'text', '10.0.0.1'],
    [`json '{"a":9007199254740993}'`, 'json', '{"a":9007199254740993}'],
    ["date '2027-03-04'", 'date', '2027-03-04'],
    ["time '10:00:00.123456789'", 'time', '10:00:00.123456789'],
    ["time '10:00:00+05:45'", 'timetz', '10:00:00+05:45'],
    ["interval '3' day", 'interval', '3 00:00:00.000'],
    [
      "timestamp '2027-03-04 10:00:00.123456789012'",
      'timestamp',
      '2027-03-04T10:00:00.123456789012',
    ],
    [
      "timestamp '2027-03-04 09:00:00.123456789 Asia/Tokyo'",
      'timestamptz',
      '2027-03-04T00:00:00.123456789Z',
    ],
    [
      "timestamp '2027-03-04 10:00:00 -03:30'",
      'timestamptz',
      '2027-03-04T13:30:00Z',
    ],
    [
      "timestamp '1800-01-01 00:00:00 UTC' at time zone 'Asia/Tokyo'",
      'timestamptz',
      '1800-01-01T00:00:00Z',
    ],
    [
      'array[9223372036854775807, null]',
      'bigint[]',
      ['9223372036854775807', null],
    ],
    [
      "cast(row(1.50, array[timestamp '2027-03-04 09:00:00 Asia/Tokyo']) as row(price decimal(3, 2), seen array(timestamp with time zone)))",
      'struct("price" decimal, "seen" timestamptz[])',
      { price: '1.50', seen: ['2027-03-04T00:00:00Z'] },
    ],
    [
      "map(array[9007199254740993], array[row(true, 'a')])",
      'map(bigint, struct("field0" boolean, "field1" text))',
      { '9007199254740993': { field0: true, field1: 'a' } },
    ],
    [
      "map(array[x'00ff'], array[x'01'])",
      'map(blob, blob)',
      { '\\x00ff': '\\x01' },
    ],
  ],
  manyRows: ['select custkey, name from tpch.sf1.customer', 150_000],
  failsMidResult:
    'select comment, 1 / (150000 - custkey) as n from tpch.sf1.customer',
  endless: ENDLESS,
  countEndless: async () =>
    (await listQueries()).filter(
      ({ query, state }) => query === ENDLESS && state === 'RUNNING',
    ).length,
  recentTags: async () =>
    (await listQueries()).flatMap(({ session }) => session.clientTags),
  reportsCost: true,
});

describe('on a real Trino', () => {
  const runner = createSourceRunner(trinoSourceType);
  afterAll(() => runner.close());
  const run = (sql: string, given: object = settings, timezone?: string) =>
    runner.run([sql], { settings: given, timezone });

  it('signs in with a token, and only with a signed one', async () => {
    const as = (token: string) =>
      run('select current_user as name', { ...anonymous, token });

    expect((await as(tokenOf('robot'))).datasets[0].rows).toEqual([
      { name: 'robot' },
    ]);
    expect((await as(tokenOf('robot', 'x'.repeat(64)))).failure).toEqual({
      class: 'connection_auth',
      detail: 'HTTP_401',
    });
  });

  it('does not trust an unknown certificate', async () => {
    const { failure } = await run('select 1', { ...settings, ca: undefined });
    expect(failure).toMatchObject({ class: 'ssl_failed' });
  });

  it('fails its connection test if the catalog is missing', async () => {
    const mistaken = { ...settings, catalog: 'nope' } as any;
    const [{ sql }] = trinoSourceType.probes!(mistaken);
    expect((await run(sql, mistaken)).failure).toMatchObject({
      class: 'schema_drift',
      detail: expect.stringContaining('nope'),
    });
  });

  it("finds a moment's day in the session's zone, not in its own", async () => {
    const day = runner.dialect!.cast(
      "timestamp '2027-03-05 01:00:00 Asia/Tokyo'",
      'date',
    );
    const { datasets } = await run(
      `select ${day} as d`,
      settings,
      'America/Lima',
    );
    expect(datasets[0].rows).toEqual([{ d: '2027-03-04' }]);
  });

  it('compares with a literal of each type', async () => {
    const conditions = (
      [
        ["interval '3' day", 'interval', '3 00:00:00.000'],
        ["interval '14' month", 'interval', '1-2'],
        ["time '10:00:00'", 'time', '10:00'],
        ["time '10:00:00+01:00'", 'timetz', '09:00:00+00:00'],
        [
          "uuid '12151fd2-7586-11e9-8f9e-2a86e4085a59'",
          'uuid',
          '12151fd2-7586-11e9-8f9e-2a86e4085a59',
        ],
      ] as const
    ).map(
      ([sql, type, text]) => `${sql} = ${runner.dialect!.literal(type, text)}`,
    );
    const { datasets } = await run(`select ${conditions.join(' and ')} as ok`);
    expect(datasets[0].rows).toEqual([{ ok: true }]);
  });

  it('goes through a proxy in a tunnel', async () => {
    const { port } = new URL(TRINO_SECURE_URL!);
    const asked = new Set();
    const proxy = createServer().on('connect', ({ url }, client) => {
      asked.add(url);
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      const server = connect(Number(port), '127.0.0.1');
      client.pipe(server).on('error', () => {});
      server.pipe(client).on('error', () => {});
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const env = jest.replaceProperty(process, 'env', {
      PATH: process.env.PATH,
      HTTPS_PROXY: `http://127.0.0.1:${(proxy.address() as any).port}`,
    });
    const { failure } = await run('select 1 as ok').finally(() => {
      env.restore();
      proxy.close();
    });

    expect(failure).toBeUndefined();
    expect([...asked]).toEqual([`127.0.0.1:${port}`]);
  });
});
