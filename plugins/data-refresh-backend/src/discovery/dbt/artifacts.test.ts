import { gzipSync } from 'node:zlib';
import { mockCredentials } from '@backstage/backend-test-utils';
import { cloneDeep, range } from 'lodash';
import { FakeDbt } from '../../__testUtils__/FakeDbt';
import { LONG_TEXT } from '../../__testUtils__/fuzz/damage';
import { Dice } from '../../__testUtils__/model/Dice';
import { ARTIFACTS, startDbtPortal } from '../../__testUtils__/postArtifacts';
import { describePortal } from '../../__testUtils__/TestPortal';

const NODES = {
  'source.sales': { freshness: { error_after: { count: 1, period: 'day' } } },
  'seed.countries': {},
  staged: { reads: ['source.sales'], config: { materialized: 'view' } },
  orders: { reads: ['staged', 'seed.countries'] },
  'test.adds_up': { reads: ['orders'] },
  revenue: { reads: ['orders'] },
  yearly: { reads: ['revenue'] },
  customers: { reads: ['staged'] },
  'exposure.board': { reads: ['yearly'] },
};
const BELOW = {
  revenue: 'upstream_problem',
  yearly: 'upstream_problem',
  board: 'upstream_problem',
};
const MODELS = ['staged', 'orders', 'revenue', 'yearly', 'customers'];

describePortal("a dbt project's artifacts", createPortal => {
  async function setUp(config = {}, { isBuilt = true } = {}) {
    const portal = await createPortal();
    const dbt = new FakeDbt(portal, cloneDeep(NODES));
    const started = await startDbtPortal(portal, config);
    const build = (...args) => {
      const { results, manifest } = dbt.run(...args);
      return started.post(results, manifest);
    };
    if (isBuilt) {
      await started.post(dbt.freshness('source.sales', 'pass'));
      await build();
      // Past the calm of a first import.
      portal.pass('2h');
      await started.replica.settle();
      portal.inbox.length = 0;
    }
    return {
      ...started,
      portal,
      dbt,
      build,
      told: () => portal.inbox.map(({ type }) => type),
    };
  }

  it('keep results that come before the manifest and the entities, also through a restart', async () => {
    const { portal, dbt, post } = await setUp({}, { isBuilt: false });
    const fresh = dbt.freshness('source.sales', 'pass');
    const { results, manifest } = dbt.run({ orders: 'error' });
    expect(await post(results, fresh, results)).toEqual([
      'kept',
      'kept',
      'kept',
    ]);

    const again = await startDbtPortal(portal);
    await again.post(manifest);
    expect(Object.keys(await again.verdicts())).toHaveLength(8);
    expect(await again.troubles()).toEqual({ orders: 'failing', ...BELOW });
    expect((await again.read('customers')).lastRun).toMatchObject({
      status: 'succeeded',
      rows: 5,
    });
  });

  it.each([
    [{ orders: 'error' }, 'orders: the refresh is failing'],
    [{ 'test.adds_up': 'fail' }, 'orders: dbt test "shop.adds_up" failed'],
  ])(
    'link the alert of %j to the job that ran dbt',
    async (outcomes, title) => {
      const { dbt, portal, replica } = await setUp();
      const api = replica.api.with(mockCredentials.service.header());
      const url = 'https://ci.example.com/jobs/7';
      await api.ok(
        'post',
        `${ARTIFACTS}?runUrl=${url}`,
        dbt.run(outcomes).results,
      );
      await replica.settle();
      expect(portal.inbox).toMatchObject([
        { title, links: [{ title: 'The failed run', url }] },
      ]);
    },
  );

  it('make one incident of a broken model, which only its own repair ends, for all below it', async () => {
    const { build, troubles, told, post, dbt, read } = await setUp();
    expect(await troubles()).toEqual({});
    const late = dbt.run();
    await build({ orders: 'error' });
    await build({}, { select: ['customers', 'yearly'] });
    expect(await post(late.results, late.manifest)).toEqual([
      'recorded',
      'outdated',
    ]);
    expect(await troubles()).toEqual({ orders: 'failing', ...BELOW });

    const repair = dbt.run();
    await post(repair.results, repair.results);
    expect(await troubles()).toEqual({});
    expect(told()).toEqual(['alert', 'recovery']);
    // The late build is in the history, and the repeat is not.
    expect((await read('orders', '/runs')).items).toHaveLength(4);
  });

  it.each([
    ['was skipped', [[{ orders: 'error' }]]],
    [
      'read rows that then failed a test',
      [
        [{}, { select: MODELS }],
        [{ 'test.adds_up': 'fail' }, { select: ['test.adds_up'] }],
      ],
    ],
  ])('leave what %s suspect until it is built', async (_, commands) => {
    const { build, troubles } = await setUp();
    for (const command of commands) {
      await build(...command);
    }
    await build({}, { select: ['orders', 'test.adds_up'] });
    expect(await troubles()).toEqual(BELOW);
    await build({}, { select: ['revenue', 'yearly'] });
    expect(await troubles()).toEqual({});
  });

  it('clear what was built after a repair, when the test or the freshness is posted later', async () => {
    const { build, troubles, post, dbt, portal } = await setUp();
    await build({ 'test.adds_up': 'fail' });
    expect(await troubles()).toEqual({ orders: 'check_failed', ...BELOW });
    await build({}, { select: MODELS });
    await build({}, { select: ['test.adds_up'] });
    expect(await troubles()).toEqual({});

    await post(dbt.freshness('source.sales', 'error'));
    expect((await troubles()).sales).toBe('check_failed');
    const loadedAt = portal.now;
    await build();
    await post(dbt.freshness('source.sales', 'pass', loadedAt));
    expect(await troubles()).toEqual({});

    // This time the data comes only after the build.
    await post(dbt.freshness('source.sales', 'error'));
    await build();
    await post(dbt.freshness('source.sales', 'pass'));
    expect(await troubles()).toEqual({
      orders: 'upstream_problem',
      customers: 'upstream_problem',
      ...BELOW,
    });
  });

  it('follow a broken model through a rename, and a failed test through its removal', async () => {
    const { build, troubles, dbt } = await setUp();
    await build({ 'test.adds_up': 'fail' });
    delete dbt.nodes['test.adds_up'];
    await build();
    expect(await troubles()).toEqual({});

    await build({ orders: 'error' });
    dbt.rename('orders', 'sold');
    await build({ sold: 'error' });
    expect(await troubles()).toEqual({ sold: 'failing', ...BELOW });
    dbt.rename('sold', 'bought');
    await build();
    expect(await troubles()).toEqual({});
  });

  it("count a view's own failure, and blame the first model that is kept for one that is left out", async () => {
    const { build, troubles } = await setUp({ exclude: ['orders'] });
    await build({ staged: 'error' });
    expect(await troubles()).toEqual({
      staged: 'failing',
      customers: 'upstream_problem',
      ...BELOW,
    });
    await build({ orders: 'error' });
    expect(await troubles()).toEqual({ ...BELOW, revenue: 'failing' });
  });

  it.each([[{ schema: 'pr_7' }], [{ target: 'ci' }]])(
    'of another build (%j) end no failure, raise none and remove nothing',
    async options => {
      const { build, verdicts, dbt, post } = await setUp();
      await build({ orders: 'error' });
      const before = await verdicts();
      delete dbt.nodes['exposure.board'];
      await build({ customers: 'error' }, options);
      await post(
        dbt.run(
          { 'test.adds_up': 'fail' },
          { ...options, select: ['test.adds_up'] },
        ).results,
      );
      expect(await verdicts()).toEqual(before);
    },
  );

  it('end the failure of a model that is made ephemeral, and not as a recovery', async () => {
    const { build, dbt, portal, troubles, told } = await setUp();
    await build({ orders: 'error' });
    dbt.nodes.orders.config = { materialized: 'ephemeral' };
    portal.pass('1m');
    await build();
    expect(await troubles()).toEqual({});
    expect(told()).toEqual(['alert', 'closed']);
  });

  it('follow a model that moves, and all of them once `schemas` says so', async () => {
    const { build, troubles, dbt, post, portal } = await setUp();
    dbt.nodes.orders.schema = 'finance';
    const moved = dbt.run({ orders: 'error' }, { select: ['orders'] });
    moved.results.results[0].relation_name = 'dw.finance.orders';
    expect(await post(moved.results, moved.manifest)).toEqual([
      'kept',
      'recorded',
    ]);
    expect((await troubles()).orders).toBe('failing');

    delete dbt.nodes.orders.schema;
    expect(await build({}, { schema: 'marts' })).toEqual(['kept', 'ignored']);
    const told = await startDbtPortal(portal, { schemas: 'dw.mart*' });
    const { results, manifest } = dbt.run({}, { schema: 'marts' });
    await told.post(results, manifest);
    expect(await told.troubles()).toEqual({});
  });

  it('hold back what a new test kept from building, before the manifest says whose it is', async () => {
    const { dbt, post, troubles } = await setUp();
    dbt.rename('adds_up', 'is_new');
    const { results, manifest } = dbt.run({ 'test.is_new': 'fail' });
    await post(results);
    expect(await troubles()).toEqual(BELOW);
    await post(manifest);
    expect(await troubles()).toEqual({ orders: 'check_failed', ...BELOW });
  });

  it('leave nothing bad green in a random history, and all green after a whole build', async () => {
    const { dbt, service, troubles } = await setUp();
    const dice = new Dice(15);
    const runnable = [...MODELS, 'test.adds_up'];
    const withAbove = name => [
      name,
      ...(NODES[name].reads ?? []).flatMap(withAbove),
    ];
    const failed = new Set<string>();
    const suspect = new Set();
    for (const step of range(1, 41)) {
      const isWhole = step % 10 === 0;
      const select = runnable.filter(() => isWhole || dice.pick([true, false]));
      const broken = isWhole ? '' : dice.pick([...runnable, '', '']);
      const files = dbt.run(
        { [broken]: broken.startsWith('test') ? 'fail' : 'error' },
        { select },
      );
      for (const file of dice.pick([
        ['results', 'manifest'],
        ['manifest', 'results'],
      ])) {
        await service.ok('post', ARTIFACTS, files[file]);
      }
      for (const { unique_id: id, status } of files.results.results) {
        const name = id.replace(/^model\.|shop\./g, '');
        const isTable = MODELS.slice(1).includes(name);
        if (status !== 'skipped') {
          failed[name === broken ? 'add' : 'delete'](name);
        }
        if (isTable && name !== broken) {
          const readBad = withAbove(name)
            .slice(1)
            .some(each => failed.has(each) || suspect.has(each));
          suspect[status === 'skipped' || readBad ? 'add' : 'delete'](name);
        }
      }
      const isBad = name =>
        failed.has(name) ||
        suspect.has(name) ||
        (name === 'orders' && failed.has('test.adds_up'));
      const bad = MODELS.filter(name => withAbove(name).some(isBad));
      const shown = await troubles();
      expect({
        step,
        green: bad.filter(name => !shown[name]),
        failing: MODELS.filter(name => shown[name] === 'failing'),
        left: isWhole ? shown : {},
      }).toEqual({
        step,
        green: [],
        failing: MODELS.filter(name => failed.has(name)),
        left: {},
      });
    }
  });

  it('reach every entity once a delivery that failed can be completed', async () => {
    const { portal, dbt, service, replica, troubles } = await setUp();
    await portal.db.schema.renameTable('endings', 'away');
    await service.send('post', ARTIFACTS, {
      body: dbt.run({ customers: 'error' }, { select: ['customers'] }).results,
    });
    await portal.db.schema.renameTable('away', 'endings');
    expect(await troubles()).toEqual({});
    await replica.syncCatalog();
    expect(await troubles()).toEqual({ customers: 'failing' });
  });

  it('of another dbt project remove nothing', async () => {
    const { dbt, post } = await setUp();
    const other = JSON.stringify(dbt.manifest()).replaceAll('shop', 'books');
    expect(await post(other)).toEqual(['ignored']);
  });

  it('are taken compressed, and refused with the cause when they are broken or too large', async () => {
    const { service, dbt, replica } = await setUp({}, { isBuilt: false });
    const text = JSON.stringify(dbt.manifest());
    const send = async (body, headers = {}) => {
      const reply = await service.send('post', ARTIFACTS, { body, headers });
      return [reply.status, reply.body.outcome ?? reply.body.error.message];
    };
    const gzip = { 'Content-Encoding': 'gzip' };
    expect(await send(gzipSync(`\uFEFF${text}`), gzip)).toEqual([
      200,
      'recorded',
    ]);
    const notWhole = [400, expect.stringContaining('not whole JSON')];
    expect(await send(text.slice(0, -30))).toEqual(notWhole);
    expect(await send(gzipSync(text).subarray(0, 200), gzip)).toEqual(notWhole);
    expect(await send(text.replace('"dw"', '7'))).toEqual([
      400,
      expect.stringContaining('.database: '),
    ]);
    expect(
      await send(text.replace('"dw"', '['.repeat(9999) + ']'.repeat(9999))),
    ).toEqual([400, expect.stringContaining('nested over 200 levels')]);
    expect(
      await send(text.replace('{"nodes":["model.shop.orders"]}', '"orders"')),
    ).toEqual([400, expect.stringContaining('.depends_on: ')]);
    expect(await send(text, { 'Content-Length': `${2 ** 30}` })).toEqual([
      413,
      'The body may take 512 MB, once decompressed.',
    ]);
    expect(
      (await replica.api.send('post', ARTIFACTS, { body: text })).status,
    ).toBe(403);
  });

  it('hold a test whose id is of any length, and refuse such a model', async () => {
    const { service, dbt, build, troubles } = await setUp(
      {},
      { isBuilt: false },
    );
    const test = `test.accepted_values_${LONG_TEXT}`;
    dbt.nodes = { orders: {}, [test]: { reads: ['orders'] } };
    await build({ [test]: 'fail' });
    expect(await troubles()).toEqual({ orders: 'check_failed' });
    await build();
    expect(await troubles()).toEqual({});

    dbt.nodes = { [LONG_TEXT]: {} };
    const { body } = await service.send('post', ARTIFACTS, {
      body: dbt.manifest(),
    });
    expect(body.error.message).toContain('up to 500 characters');
  });

  it('are read in a thread when they are large', async () => {
    const { service, dbt } = await setUp({}, { isBuilt: false });
    const text = JSON.stringify({
      macros: { big: { macro_sql: 'x'.repeat(33 * 2 ** 20) } },
      ...dbt.manifest(),
    });
    const send = body => service.send('post', ARTIFACTS, { body });
    expect((await send(text)).body).toMatchObject({
      outcome: 'recorded',
      nodes: 8,
    });
    expect((await send(text.replace('"dw"', 'dw'))).status).toBe(400);
  });
});
