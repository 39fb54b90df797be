import { mockServices } from '@backstage/backend-test-utils';
import { ALLOWED } from '../../__testUtils__/TestPortal';
import { readSettings } from '../../platform/config/readSettings';
import { mysqlSourceType } from '../../query/sources/mysql/mysqlSourceType';
import { postgresSourceType } from '../../query/sources/postgres/postgresSourceType';
import { readSources } from '../../query/sources/readSources';
import {
  bigquerySourceType,
  snowflakeSourceType,
} from '../../__testUtils__/tools';
import { joinTables } from './joinTables';

const source = (url, rest = {}) => ({
  type: url.split(':')[0],
  url,
  allowedLocations: ALLOWED,
  ...rest,
});
const sources = readSources(
  readSettings(
    mockServices.rootConfig({
      data: {
        dataRefresh: {
          sources: {
            warehouse: source('postgres://a@localhost/shop', {
              knownAs: 'db.example.com:6432',
            }),
            readonly: source('postgres://b@127.0.0.1:5432/shop'),
            staging: source('postgres://a@localhost:5433/shop'),
            crm: source('mysql://a@localhost/crm'),
            snow: {
              type: 'snowflake',
              account: 'acme-prod_eu',
              username: 'reader',
              token: 'token',
              database: 'shop',
              allowedLocations: ALLOWED,
            },
            google: {
              type: 'bigquery',
              project: 'shop',
              credentials: 'ambient',
              allowedLocations: ALLOWED,
            },
          },
        },
      },
    }),
  ),
  new Map(
    [
      postgresSourceType,
      mysqlSourceType,
      snowflakeSourceType,
      bigquerySourceType,
    ].map(each => [each.type, each]),
  ),
);

const ORDERS = {
  source: 'warehouse',
  database: 'shop',
  schema: 'mart',
  name: 'orders',
};
const via = (host, port?, rest = {}) => ({
  ...ORDERS,
  source: undefined,
  connection: { kind: 'postgresql', host, port },
  ...rest,
});
const join = async (uses, findSchemas?) =>
  Object.fromEntries(
    await joinTables(sources, new Map(Object.entries(uses)), findSchemas),
  );

describe('joining by tables', () => {
  it.each([
    ['its address', via('LOCALHOST')],
    ['another loopback address', via('[::1]', 5432)],
    ['an address in knownAs', via('db.example.com', 6432)],
    [
      'another source on that server',
      { ...ORDERS, source: 'readonly', database: undefined },
    ],
  ])('knows a table by %s', async (_, table) => {
    const { reader } = await join({
      model: { table: ORDERS },
      reader: { readsTables: [table] },
    });
    expect(reader).toEqual({ upstreams: ['model'], tables: [], untold: [] });
  });

  it.each([
    ['server', via('other.example.com')],
    ['port', { ...ORDERS, source: 'staging' }],
    ['database', { ...ORDERS, database: 'test' }],
    ['schema', { ...ORDERS, schema: 'dev' }],
    ['case', { ...ORDERS, name: 'Orders' }],
    ['or no schema', { ...ORDERS, schema: undefined }],
    ['or no server', via(undefined)],
  ])('does not take it for one with another %s', async (_, table) => {
    const { reader } = await join({
      model: { table: ORDERS },
      reader: { readsTables: [table] },
    });
    expect(reader).toMatchObject({
      upstreams: [],
      tables: [expect.stringMatching(/orders$/i)],
    });
  });

  it.each([
    [
      'snow',
      'snowflake',
      'ACME-PROD-EU.snowflakecomputing.com',
      443,
      'ORDERS',
      true,
    ],
    [
      'snow',
      'snowflake',
      'acme-prod_eu.privatelink',
      undefined,
      'orders',
      true,
    ],
    ['snow', 'snowflake', 'acme-test', undefined, 'ORDERS', false],
    ['google', 'bigquery', 'any-project', undefined, 'orders', true],
    ['google', undefined, 'bigquery', undefined, 'orders', true],
    ['google', 'bigquery', 'any-project', undefined, 'ORDERS', false],
  ])(
    'joins a table of %s to one of %s at %s:%s named %s: %s',
    async (on, kind, host, port, name, joins) => {
      const table = via(host, port, { connection: { kind, host, port }, name });
      const { reader } = await join({
        model: { table: { ...ORDERS, source: on } },
        reader: { readsTables: [table] },
      });
      expect(reader.upstreams).toEqual(joins ? ['model'] : []);
      expect(reader.tables).toEqual(joins ? [] : [`mart.${name}`]);
    },
  );

  it('looks bare names up where the query does', async () => {
    const findSchemas = jest.fn(async () => ({
      orders: 'mart',
      users: 'public',
    }));
    const query = (sql, place) => ({ queries: [{ sql, ...place }] });
    const joined = await join(
      {
        orders: { table: ORDERS },
        users: { table: { ...ORDERS, name: 'users' } },
        leads: { table: { source: 'crm', schema: 'crm', name: 'leads' } },
        declared: query('select 1 from ORDERS, users, other', {
          source: 'readonly',
        }),
        virtual: query('select 1 from users, f()', via('localhost')),
        inMysql: query('select 1 from leads', { source: 'crm' }),
      },
      findSchemas,
    );
    expect(findSchemas.mock.calls).toEqual([['readonly', ['orders', 'users']]]);
    expect(joined).toMatchObject({
      declared: { upstreams: ['orders'], tables: ['other', 'public.users'] },
      virtual: {
        upstreams: ['users'],
        untold: [expect.stringContaining('reads from a function')],
      },
      inMysql: { upstreams: ['leads'], tables: [] },
    });
  });

  it('puts a job above a source, and not above a model', async () => {
    const raw = { ...ORDERS, schema: 'raw' };
    const file = { ...ORDERS, name: 'export' };
    const joined = await join({
      job: { writesTables: [raw, ORDERS, file], readsTables: [raw] },
      source: { table: raw, readsTables: [raw] },
      model: { table: ORDERS },
      downstreamSource: { table: ORDERS, readsTables: [ORDERS] },
      reader: { readsTables: [raw, ORDERS] },
      other: { readsTables: [file] },
    });
    expect(joined).toMatchObject({
      job: { upstreams: [] },
      source: { upstreams: ['job'] },
      model: { upstreams: [] },
      downstreamSource: { upstreams: ['model'] },
      reader: { upstreams: ['source', 'model', 'downstreamSource'] },
      other: { upstreams: ['job'] },
    });
  });
});
