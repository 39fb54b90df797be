import { z } from 'zod';
import { sql } from '../../__testUtils__/entities';
import { ALLOWED, describePortal } from '../../__testUtils__/TestPortal';
import { secretsOf } from '../sources/Source';
import { sourceOver } from '../sources/tables/sourceOver';
import { MB, TestEngine, testSource } from './__testUtils__/testEngine';

jest.setTimeout(60_000);

const type = {
  type: 'warehouse',
  settingsSchema: z.object({ variables: z.array(z.string()).default([]) }),
  driverPath: require.resolve('./__testUtils__/rowsDriver'),
  secrets: () => [],
  environment: ({ variables }) => variables,
};
const source = testSource(type, {}, 'America/New_York');
const answer = JSON.stringify;

describe('typed rows', () => {
  const test = new TestEngine({ memoryLimit: 600 * MB });
  const digits = `-${'9'.repeat(29)}.123456789`;
  const nanos = '2027-03-04 10:00:00.123456789';

  it('are stored exactly', async () => {
    const point = {
      struct: [
        { name: 'a "b"', type: 'bigint' },
        { name: 'at', type: { list: 'timestamptz' } },
      ],
    };
    const cases = [
      ['bigint', { $bigint: '-9223372036854775808' }, '-9223372036854775808'],
      ['decimal', digits, digits],
      ['decimal', { $bigint: '9'.repeat(76) }, '9'.repeat(76)],
      ['double', 0.1 + 0.2, 0.30000000000000004],
      ['double', 'NaN', 'NaN'],
      ['boolean', false, false],
      ['text', '', ''],
      ['text', ' a,"b"\r\n', ' a,"b"\r\n'],
      ['blob', { $bytes: [0, 255] }, '\\x00ff'],
      ['time', '10:00:00.123456789', '10:00:00.123456789'],
      ['timestamp', nanos, '2027-03-04T10:00:00.123456789'],
      [
        'timestamp',
        '9999-12-31 23:59:59.999999000',
        '9999-12-31T23:59:59.999999',
      ],
      ['timestamptz', `${nanos}+05:45`, '2027-03-04T04:15:00.123456789Z'],
      ['integer[]', [1, null], [1, null]],
      [
        { list: { list: 'decimal' } },
        [[digits], [], null],
        [[digits], [], null],
      ],
      [
        { list: point },
        [['9007199254740993', [`${nanos}Z`]], [null, null], null],
        [
          {
            'a "b"': '9007199254740993',
            at: ['2027-03-04T10:00:00.123456789Z'],
          },
          { 'a "b"': null, at: null },
          null,
        ],
      ],
      [
        { map: ['integer', { map: ['text', 'json'] }] },
        [
          [1, [['null', '{"a": 1.10}']]],
          [2, null],
        ],
        { 1: { null: '{"a": 1.10}' }, 2: null },
      ],
    ];
    const types = cases.map(([each]) => each);
    const rows = [cases.map(([, value]) => value), cases.map(() => null)];
    const read = await test.readBothWays(source, answer({ types, rows }));

    expect(read.rows.map(Object.values)).toEqual([
      cases.map(([, , json]) => json),
      cases.map(() => null),
    ]);
    expect(read.types.slice(-2)).toEqual([
      'struct("a ""b""" bigint, "at" timestamptz[])[]',
      'map(integer, map(text, json))',
    ]);
    expect(await test.readBothWays(source, answer({ types }))).toEqual({
      types: read.types,
      rows: [],
    });
  });

  it('keep their types for checks', async () => {
    const dataset = await test.dataset(
      source,
      answer({
        types: ['decimal', 'timestamp', 'timestamptz'],
        rows: [
          [digits, nanos, `${nanos}Z`],
          [null, '2027-03-04 10:00:00', '2027-03-04 10:00:00Z'],
        ],
      }),
    );
    expect(
      await test.read(
        sourceOver('test', [dataset], 'UTC'),
        'select sum(v0) a, max(v1) b, max(v2) c from d0',
      ),
    ).toEqual({
      types: ['decimal', 'timestamp_ns', 'timestamptz'],
      rows: [
        {
          a: digits,
          b: '2027-03-04T10:00:00.123456789',
          c: '2027-03-04T10:00:00.123456Z',
        },
      ],
    });
  });

  it.each([
    ['bigint', [2 ** 53]],
    ['integer', ['1.5']],
    ['decimal', [0.1]],
    ['timestamptz', [{ $date: 0 }]],
    ['text', ['a', 'b']],
  ])('of type %s are refused as %j', async (kind, row) => {
    expect(
      await test.failure(source, answer({ types: [kind], rows: [row] })),
    ).toMatchObject({ class: 'internal_error' });
    expect(test.logger.error).toHaveBeenLastCalledWith(
      expect.stringContaining('The driver gave'),
    );
  });

  it.each([
    [{ total: null }, 'before the source had finished'],
    [{ total: 2 }, 'counted 2 rows, and sent 1'],
    [{ fail: 'A worker died' }, 'A worker died'],
  ])('are not published after %j', async (end, detail) => {
    const failure = await test.failure(
      source,
      answer({ rows: [['a']], ...end }),
    );
    expect(failure.detail).toContain(detail);
  });

  it('may be larger than the memory limit', async () => {
    const rows = [['x'.repeat(64 * 1024)]];
    const dataset = await test.dataset(
      source,
      answer({ rows, repeat: 10_000 }),
    );
    expect(dataset.rows).toBe(10_000);
  });
});

describe("a driver's environment", () => {
  const test = new TestEngine();

  it('has the variables that it asks for, and not those of another', async () => {
    const proxy = 'http://user:CANARY@127.0.0.1:1';
    Object.assign(process.env, { TEST_PROXY: proxy, TEST_IDENTITY: '1' });
    const asking = (...variables) => testSource(type, { variables });
    const query = answer({
      rows: [[{ $env: 'TEST_PROXY' }], [{ $env: 'TEST_IDENTITY' }]],
    });
    const seenBy = async each =>
      (await test.read(each, query)).rows.map(row => row.v0);

    expect(await seenBy(asking('TEST_PROXY', 'UNSET'))).toEqual([proxy, null]);
    expect(await seenBy(asking())).toEqual([null, null]);
    const both = { ...asking('TEST_PROXY', 'TEST_IDENTITY'), kind: 'queried' };
    expect(secretsOf(new Map([['both', both]]))).toEqual([proxy]);
  });
});

describePortal('a run on a warehouse', createPortal => {
  it('names its dashboard, and keeps the cost of its queries and checks', async () => {
    const portal = await createPortal();
    portal.toolTypes = [type];
    const cost = { bytesBilled: 2 ** 40, computeMs: 1.6 };
    const rows = [[{ $ref: true }]];
    portal.declare('a', {
      source: 'far',
      ...sql(answer({ rows, cost })),
      checks: [{ name: 'c', sql: answer({ rows, cost: { computeMs: 5 } }) }],
    });
    portal.declare('b', {
      source: 'far',
      ...sql(answer({ cost, fail: 'No' })),
    });
    const { run, api } = await portal.start({
      sources: { far: { type: 'warehouse', allowedLocations: ALLOWED } },
    });

    const good = await run('a');
    expect(good.cost).toEqual({ bytesBilled: 2 ** 40, computeMs: 7 });
    expect((await api.data('a')).rows).toEqual([{ v0: good.entityRef }]);
    expect((await api.checks('a'))[0].rows).toEqual([{ v0: good.entityRef }]);
    expect(await run('b')).toMatchObject({
      status: 'failed',
      cost: { bytesBilled: 2 ** 40, computeMs: 2 },
    });
  });
});
