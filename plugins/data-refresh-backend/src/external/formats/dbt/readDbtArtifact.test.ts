import { InputError } from '@backstage/errors';
import { parseArtifact } from './parseArtifact';
import { readDbtArtifact } from './readDbtArtifact';

const END = Date.parse('2025-03-01T07:15:30.123Z');

function artifact(results: unknown[], rest = {}, schema = 'run-results/v6') {
  return {
    metadata: {
      dbt_schema_version: `https://schemas.getdbt.com/dbt/${schema}.json`,
      generated_at: '2025-03-01T07:15:30.123456Z',
      invocation_id: 'first',
      env: { REGION: 'private-env' },
    },
    results,
    elapsed_time: 30,
    args: { which: 'build', vars: { token: 'private-arg' } },
    ...rest,
  };
}

function node(id: string, status: string, rest = {}) {
  return {
    unique_id: id,
    status,
    timing: [],
    adapter_response: {},
    message: null,
    ...rest,
  };
}

const readBody = (body: unknown, models?: string[]) =>
  readDbtArtifact(parseArtifact(body), models);
const model = (name: string, status = 'success', rest = {}) =>
  node(`model.shop.${name}`, status, rest);
const dbtTest = (name: string, status = 'pass', rest = {}) =>
  node(`test.shop.${name}`, status, rest);
const read = (results: unknown[], models?: string[]) =>
  readBody(artifact(results), models);
const readSources = (results: unknown[], version = 3) =>
  readBody(
    artifact(results, { args: undefined }, `sources/v${version}`),
    undefined,
  );

describe('a dbt run', () => {
  it.each([1, 2, 3, 4, 5, 6])('is read from version %i', version => {
    const results = [
      model('orders', 'success', {
        adapter_response: { rows_affected: 99 },
        compiled_code: 'select private_sql',
        timing: [
          {
            started_at: '2025-03-01T07:15:01Z',
            completed_at: '2025-03-01T07:15:02Z',
          },
          {
            started_at: '2025-03-01T07:15:02Z',
            completed_at: '2025-03-01T07:15:09Z',
          },
        ],
      }),
      node('seed.shop.countries', 'success'),
      node('snapshot.shop.prices', 'success'),
      node('operation.shop.shop-on-run-end-0', 'success'),
      node('exposure.shop.board', 'no-op'),
      dbtTest('unique_orders_id.1a', 'pass', {
        adapter_response: { rows_affected: 1 },
      }),
    ];

    expect(
      readBody(artifact(results, {}, `run-results/v${version}`), undefined),
    ).toStrictEqual({
      at: END,
      listings: expect.any(Array),
      run: {
        id: 'first',
        status: 'succeeded',
        startedAt: END - 30_000,
        finishedAt: END,
        streams: [
          {
            id: 'model.shop.orders',
            groups: ['dbt model'],
            name: 'orders',
            state: 'succeeded',
            rows: 99,
            startedAt: Date.parse('2025-03-01T07:15:01Z'),
            finishedAt: Date.parse('2025-03-01T07:15:09Z'),
          },
          {
            id: 'seed.shop.countries',
            groups: ['dbt seed'],
            isAside: true,
            name: 'countries',
            state: 'succeeded',
          },
          {
            id: 'snapshot.shop.prices',
            groups: ['dbt snapshot'],
            isAside: true,
            name: 'prices',
            state: 'succeeded',
          },
        ],
      },
      checks: [
        {
          name: 'dbt: shop.unique_orders_id.1a',
          groups: ['dbt test'],
          state: 'passed',
          severity: 'error',
          message: 'The test passed.',
        },
      ],
    });
  });

  it.each([
    ['error', 'failed'],
    ['partial success', 'failed'],
    ['skipped', 'cancelled'],
    ['constructor', 'failed'],
  ])('fails when a model is "%s"', (status, state) => {
    expect(read([model('users'), model('orders', status)]).run).toMatchObject({
      status: 'failed',
      message: `orders: ${status}`,
      streams: [{ state: 'succeeded' }, { state }],
    });
  });

  it('fails when a hook does', () => {
    const hook = node('operation.shop.grants', 'error', { message: 'Denied' });
    expect(read([model('orders'), hook]).run).toMatchObject({
      status: 'failed',
      message: 'grants: error: Denied',
    });
  });

  it('gives the cause before the many skips that follow from it', () => {
    const skips = Array.from({ length: 12 }, (_, n) =>
      model(`m${n}`, 'skipped'),
    );
    const lines = read([
      ...skips,
      model('orders', 'error'),
    ]).run?.message?.split('\n');
    expect([lines?.at(0), lines?.at(-1)]).toEqual([
      'orders: error',
      'and 3 more',
    ]);
  });

  it.each(['no-op', 'reused'])(
    'takes "%s" as neither built nor failed',
    status => {
      expect(read([model('orders', status)]).run).toBeUndefined();
      expect(read([model('orders', status), model('users')]).run).toMatchObject(
        {
          status: 'succeeded',
          streams: [{ name: 'orders', reused: true }, { name: 'users' }],
        },
      );
    },
  );

  it.each([
    [-1, undefined],
    [null, undefined],
    [undefined, undefined],
    [0, 0],
  ])('reads rows_affected %s as %s', (given, rows) => {
    const { run } = read([
      model('orders', 'success', {
        adapter_response: { rows_affected: given },
      }),
    ]);
    expect(run?.streams?.map(stream => stream.rows)).toEqual([rows]);
  });

  it('tells apart versions, and namesakes in two packages', () => {
    const { run } = read([
      model('users.v1'),
      model('users.v2'),
      model('orders'),
      node('model.till.orders', 'success'),
    ]);
    expect(run?.streams?.map(stream => stream.name)).toEqual([
      'users.v1',
      'users.v2',
      'model.shop.orders',
      'model.till.orders',
    ]);
  });

  it('starts with its invocation, and has an id even if dbt gave none', () => {
    const body = artifact([model('orders')]);
    const metadata = {
      ...body.metadata,
      invocation_id: null,
      invocation_started_at: '2025-03-01T07:14:00Z',
    };
    expect(readBody({ ...body, metadata }, undefined).run).toMatchObject({
      id: `dbt-${END}`,
      startedAt: Date.parse('2025-03-01T07:14:00Z'),
    });
  });

  it('keeps no SQL, arguments or environment from a failure', () => {
    const sql = { compiled_code: 'select private_sql from orders' };
    const report = read(
      [model('orders', 'error', sql), dbtTest('totals', 'fail', sql)],
      ['orders'],
    );
    expect(report.checks).toHaveLength(1);
    expect(JSON.stringify(report)).not.toContain('private');
  });
});

describe('what is no refresh', () => {
  const compiled = [model('orders'), dbtTest('unique_orders_id.1a', 'success')];

  it.each([
    { which: 'compile' },
    { which: 'generate' },
    { which: 'clone' },
    { which: 'retry' },
    { which: 'build', empty: true },
    { which: 'run', sample: '3 days' },
    {},
    undefined,
  ])('gives neither run nor checks for args %j', args => {
    expect(readBody(artifact(compiled, { args }), undefined)).toEqual({
      at: END,
      note: expect.stringContaining('not a refresh'),
    });
  });

  it.each([undefined, { which: 'retry' }])(
    'goes by what the database said for args %j',
    args => {
      const statusOf = (result: unknown) =>
        readBody(artifact([result], { args }), undefined).run?.status;
      expect(statusOf(model('orders', 'success', { message: 'OK' }))).toBe(
        'succeeded',
      );
      expect(statusOf(model('orders', 'error'))).toBe('failed');
    },
  );

  it('keeps the checks of a test run', () => {
    const body = artifact([dbtTest('totals', 'fail')], {
      args: { which: 'test' },
    });
    expect(readBody(body, undefined)).toEqual({
      at: END,
      listings: expect.any(Array),
      checks: [expect.objectContaining({ state: 'failed' })],
      note: expect.stringContaining('not a refresh'),
    });
  });

  it('gives no run when dbt selected nothing', () => {
    expect(read([]).run).toBeUndefined();
  });
});

describe('what a command shows to exist', () => {
  const WHOLE = { which: 'build', select: [], invocation_command: 'dbt build' };
  const groupsFor = args =>
    readBody(
      artifact([model('orders', 'error')], { args: { ...WHOLE, ...args } }),
      undefined,
    )
      .listings?.map(({ group }) => group.split(' ')[1])
      .filter(group => group !== 'operation');

  it.each([
    [{}, ['model', 'seed', 'snapshot', 'test']],
    [{ defer: true, state: 'prod' }, ['model', 'seed', 'snapshot', 'test']],
    [{ which: 'run', invocation_command: 'dbt -q run' }, ['model']],
    [{ exclude: ['users'] }, ['selection']],
    [{ resource_types: ['model'] }, ['selection']],
    [{ selector: 'nightly' }, ['selection']],
    [{ selector: 'changed', state: 'prod' }, []],
    [{ select: ['tag:x,result:error+'] }, []],
    [{ invocation_command: 'dbt retry' }, []],
    [{ invocation_command: 'dbt --from-a-script' }, []],
  ])('is, for args %j, all of %j', (args, groups) => {
    expect(groupsFor(args)).toEqual(groups);
  });
});

describe('dbt tests', () => {
  it.each([
    ['pass', 'passed', 'error'],
    ['warn', 'failed', 'warn'],
    ['fail', 'failed', 'error'],
    ['error', 'error', 'error'],
    ['skipped', 'error', 'error'],
    ['success', 'error', 'error'],
  ])('reads "%s" as %s, of severity %s', (status, state, severity) => {
    expect(read([model('orders'), dbtTest('totals', status)])).toMatchObject({
      run: { status: 'succeeded' },
      checks: [{ state, severity }],
    });
  });

  it.each([model('orders', 'error'), dbtTest('other', 'fail')])(
    'leaves a skipped test pending beside the fault of $unique_id',
    fault => {
      expect(
        read([dbtTest('totals', 'skipped'), fault]).checks?.[0].state,
      ).toBe('pending');
    },
  );

  it("keeps dbt's words out of the public message", () => {
    const { checks } = read([
      dbtTest('totals', 'fail', { failures: 6, message: 'Got 6 results' }),
    ]);
    expect(checks).toMatchObject([
      { message: 'The test failed.', detail: 'Got 6 results', totalRows: 6 },
    ]);
  });

  it('keeps long names short and distinct', () => {
    const { checks = [] } = read(
      ['1a', '2b'].map(hash => dbtTest(`${'x'.repeat(300)}.${hash}`)),
    );
    expect(checks.map(check => check.name.length)).toEqual([200, 200]);
    expect(checks[0].name).not.toBe(checks[1].name);
  });

  it('keeps the worst result of a test that is listed again', () => {
    const results = ['pass', 'fail', 'warn', 'pass'].map(status =>
      dbtTest('totals', status),
    );
    expect(read(results).checks).toMatchObject([
      { state: 'failed', severity: 'error' },
    ]);
  });
});

describe('target.models', () => {
  const models = ['orders', 'stg_orders', 'orders_daily', 'users'].map(name =>
    model(name),
  );

  it.each(['orders', 'orders.v2', 'model.shop.orders.v2'])(
    'selects a model as %s',
    name => {
      const report = read(
        [
          model('orders.v2'),
          model('users', 'error'),
          dbtTest('unique_orders_v2_id.1a'),
        ],
        [name],
      );
      expect(report.run).toMatchObject({
        status: 'succeeded',
        streams: [{ name: 'orders.v2' }],
      });
      expect(report.checks).toHaveLength(1);
    },
  );

  it('is no refresh if none of them was built', () => {
    expect(read(models, ['refunds'])).toEqual({
      at: END,
      listings: expect.any(Array),
      checks: [],
      note: expect.stringContaining('none of target.models'),
    });
  });

  it('warns of those that were not built', () => {
    expect(read(models, ['orders', 'refunds']).run?.warnings).toEqual([
      'This run did not build refunds.',
    ]);
  });

  it.each([
    ['test.shop.not_null_orders_id.1a', true],
    ['test.shop.not_null_orders_daily_total.1a', true],
    ['test.shop.relationships_users_id__id__ref_orders_.1a', true],
    ['test.shop.users_add_up', true],
    ['test.shop.named_by_its_author.1a', true],
    ['unit_test.shop.orders.rounds_down', true],
    ['unit_test.shop.users.rounds_down', false],
    ['test.shop.not_null_stg_orders_id.1a', false],
    ['test.shop.not_null_reorders_id.1a', false],
    ['test.shop.is_positive_users_age.1a', false],
    ['test.shop.dbt_utils_recency_refunds_day.1a', false],
    ['test.shop.source_unique_raw_events_id.1a', false],
  ])('keeps %s: %s, whether it passes or fails', (id, isKept) => {
    const kept = ['pass', 'fail'].map(
      status =>
        read([...models, node(id, status)], ['orders']).checks?.length === 1,
    );
    expect(kept).toEqual([isKept, isKept]);
  });

  it('keeps a test whose SQL reads the model, whatever its name', () => {
    const result = dbtTest('unique_users_id.1a', 'fail', {
      compiled_code: 'select 1 from "shop"."orders"',
    });
    expect(read([...models, result], ['orders']).checks).toHaveLength(1);
  });
});

describe('source freshness', () => {
  const source = (status: string, rest = {}) => ({
    unique_id: 'source.shop.raw.orders',
    status,
    ...rest,
  });

  it.each([
    ['pass', 'passed', 'error'],
    ['warn', 'failed', 'warn'],
    ['error', 'failed', 'error'],
    ['runtime error', 'error', 'error'],
    ['fresh', 'error', 'error'],
  ])('reads "%s" as %s, of severity %s', (status, state, severity) => {
    const expected = {
      name: 'dbt: freshness of shop.raw.orders',
      state,
      severity,
    };
    for (const version of [1, 2, 3]) {
      const { run, checks } = readSources([source(status)], version);
      expect(run).toBeUndefined();
      expect(checks?.[0]).toMatchObject(expected);
    }
    expect(read([source(status)]).checks).toMatchObject([expected]);
  });

  it('gives the cause or the last load as the detail, even from year 1', () => {
    const detailOf = (result: unknown) =>
      readSources([result]).checks?.[0].detail;
    expect(detailOf(source('runtime error', { error: 'No table' }))).toBe(
      'No table',
    );
    expect(
      detailOf(source('error', { max_loaded_at: '0001-01-01T00:00:00+00:00' })),
    ).toBe('Last loaded at 0001-01-01T00:00:00+00:00');
  });

  it('takes an empty file as an error, which the next full one clears', () => {
    const name = 'dbt: source freshness was measured';
    expect(readSources([]).checks).toMatchObject([{ name, state: 'error' }]);
    expect(readSources([source('pass')]).checks?.[1]).toMatchObject({
      name,
      state: 'passed',
    });
  });
});

describe('a malformed artifact', () => {
  const { metadata } = artifact([]);

  it.each([
    ['body', []],
    ['metadata', {}],
    ['metadata.dbt_schema_version', artifact([], {}, 'catalog/v1')],
    ['nodes', artifact([], {}, 'manifest/v12')],
    [
      'metadata.generated_at',
      artifact([], { metadata: { ...metadata, generated_at: '07:15' } }),
    ],
    ['results', artifact([], { results: {} })],
    ['results[0]', artifact([null])],
    [
      'results[1].status',
      artifact([model('a'), { unique_id: 'model.shop.b' }]),
    ],
    [
      'results[0].timing[0].started_at',
      artifact([
        model('a', 'success', {
          timing: [{ started_at: '2025-02-30T00:00:00Z' }],
        }),
      ]),
    ],
  ])('is refused, naming %s', (field, body) => {
    expect(() => readBody(body, undefined)).toThrow(InputError);
    expect(() => readBody(body, undefined)).toThrow(`${field}: `);
  });
});
