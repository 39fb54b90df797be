import fc from 'fast-check';
import { mapValues, pick, range } from 'lodash';
import {
  freshness,
  manifest,
  runResults,
  runResults2,
} from '../../__testUtils__/dbtArtifacts';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';

const PUSHED = {
  source: 'push',
  datasets: undefined,
  schedule: { every: '24h' },
  grace: '1h',
};
const APP = { target: { namespace: 'etl', job: 'app' } };
const BUILT = { orders: 'success', customers: 'success' };
const BROKEN = { ...BUILT, orders: 'error' };
const failedIn = names => `${names} failed in the tool that runs the refresh.`;
const streams = states =>
  Object.entries(states).map(([name, state]) => ({ name, state }));
const many = (count, entry) => Object.fromEntries(range(count).map(entry));

function lineageEvent(
  now,
  eventType,
  job,
  runId,
  { parent = undefined, ...rest } = {},
) {
  const ancestor = (name, id) => ({
    run: { runId: id },
    job: { namespace: 'etl', name },
  });
  return {
    eventType,
    eventTime: new Date(now).toISOString(),
    run: {
      runId,
      facets: parent && {
        parent: {
          ...ancestor(...parent.slice(0, 2)),
          root: parent[2] && ancestor(...parent.slice(2)),
        },
      },
    },
    job: { namespace: 'etl', name: job },
    ...rest,
  };
}

describePortal('the parts of a refresh that runs elsewhere', createPortal => {
  async function setUp(more = {}) {
    const portal = await createPortal();
    portal.declare('job', { ...PUSHED, ...more });
    const replica = await portal.start();
    const { api } = replica;
    const read = () => api.dashboard('job');
    /** Sends what `make` gives a minute later, and resolves to the verdict. */
    const send = async (path, make) => {
      portal.pass('1m');
      await api.ok('post', path, make(portal.now));
      await replica.settle();
      return (await read()).verdict;
    };
    const post = make => send(`${pathOf('job')}/reports/dbt`, make);
    let count = 0;
    return {
      portal,
      replica,
      api,
      read,
      post,
      dbt: (command, nodes) => post(now => runResults(now, command, nodes)),
      dbt2: (which, nodes) => post(now => runResults2(now, which, nodes)),
      report: (status, states = {}, rest = {}) =>
        send(`${pathOf('job')}/reports`, () => ({
          id: ++count,
          status,
          streams: streams(states),
          ...rest,
        })),
      event: (...args) =>
        send('/api/v1/lineage', now => lineageEvent(now, ...args)),
      parts: async () =>
        (await api.ok('get', `${pathOf('job')}/troubled-parts`)).items,
      dismiss: async body =>
        (
          await api.ok('post', `${pathOf('job')}/dismissals`, {
            reason: 'Retired',
            ...body,
          })
        ).verdict,
      /** Edits `target.models`, and resolves to the verdict. */
      list: async models => {
        portal.declare('job', { ...PUSHED, target: models && { models } });
        await replica.syncCatalog();
        await replica.settle();
        return (await read()).verdict;
      },
      told: () => portal.inbox.map(({ type }) => type),
    };
  }

  describe('a failed model', () => {
    it.each([{}, { target: { models: ['orders', 'customers'] } }])(
      'stands through a snapshot and a run of another model, until it builds (%j)',
      async target => {
        const { dbt, read, told, portal } = await setUp(target);
        expect(await dbt('run', BUILT)).toBe('up_to_date');
        expect(await dbt('run', BROKEN)).toBe('failing');
        expect(await dbt('snapshot', { 'snapshot.prices': 'success' })).toBe(
          'failing',
        );
        expect(
          await dbt('run --select customers', { customers: 'success' }),
        ).toBe('failing');
        expect((await read()).reason).toBe(failedIn('"orders"'));
        expect(told()).toEqual(['alert']);
        expect(portal.inbox[0].lines.join()).toContain(failedIn('"orders"'));

        expect(await dbt('run --select orders', { orders: 'success' })).toBe(
          'up_to_date',
        );
        expect(told()).toEqual(['alert', 'recovery']);
      },
    );

    it('is named only while it stands, and so are the models that it kept from building', async () => {
      const { dbt, read } = await setUp();
      await dbt('build', {
        orders: 'error',
        customers: 'error',
        revenue: 'skipped',
      });
      expect((await read()).reason).toBe(failedIn('"customers" and "orders"'));
      await dbt('retry', { customers: 'success' });
      expect((await read()).reason).toBe(failedIn('"orders"'));
      expect(await dbt('run --select orders', { orders: 'success' })).toBe(
        'failing',
      );
      expect((await read()).reason).toBe(
        'A run failed before it had built "revenue".',
      );
      expect(await dbt('run --select revenue', { revenue: 'success' })).toBe(
        'up_to_date',
      );
    });

    it('ends once a command that would have built it no longer lists it', async () => {
      const { dbt } = await setUp();
      await dbt('build', { ...BROKEN, 'snapshot.prices': 'error' });
      expect(await dbt('run', { customers: 'success' })).toBe('failing');
      expect(await dbt('snapshot', { 'snapshot.prices': 'success' })).toBe(
        'up_to_date',
      );
    });

    it('has recovered when it builds by itself, but not when a manifest lacks it', async () => {
      const { dbt, post, portal, told } = await setUp();
      await dbt('run', BUILT);
      await dbt('run --select orders', { orders: 'error' });
      await dbt('run --select orders', { orders: 'success' });
      portal.pass('2h');
      await dbt('run', BROKEN);
      expect(await post(now => manifest(now, ['customers']))).toBe(
        'up_to_date',
      );
      expect(told()).toEqual(['alert', 'recovery', 'alert', 'closed']);
    });

    it('is not mended by its namesake in another package, a reuse, or a ping of success', async () => {
      const { dbt, report } = await setUp();
      await dbt('run --select till', { 'till/orders': 'error' });
      expect(await dbt('run --select shop', BUILT)).toBe('failing');
      expect(await dbt('build', { ...BUILT, 'till/orders': 'reused' })).toBe(
        'failing',
      );
      expect(await report('succeeded')).toBe('failing');
    });

    it('stands for a hook until a command runs that hook well', async () => {
      const { dbt, read } = await setUp();
      await dbt('run', { ...BUILT, 'operation.grants': 'error' });
      expect((await read()).reason).toBe(failedIn('"grants"'));
      expect(
        await dbt('run --select orders', {
          orders: 'success',
          'operation.grants': 'success',
        }),
      ).toBe('up_to_date');
    });

    it('outlasts the pruning of runs, and a restart', async () => {
      const { dbt, portal, replica, read } = await setUp();
      await dbt('run', { orders: 'error', customers: 'error' });
      await dbt('run --select customers', { customers: 'success' });
      await dbt('seed', { 'seed.countries': 'error' });
      for (let day = 0; day < 32; day++) {
        portal.pass('20d');
        await dbt('seed', { 'seed.countries': 'success' });
      }
      await replica.collect();
      await portal.start();
      expect((await replica.api.runs('job')).length).toBeLessThan(35);
      expect(await dbt('seed', { 'seed.countries': 'success' })).toBe(
        'failing',
      );
      expect((await read()).reason).toBe(failedIn('"orders"'));
    }, 60_000);

    it('is one of 700, none of which is dropped', async () => {
      const { dbt, read } = await setUp();
      await dbt(
        'build',
        many(700, n => [`m${n}`, 'error']),
      );
      expect((await read()).reason).toBe(
        failedIn('"m0", "m1", "m10" and 697 more'),
      );
      await dbt(
        'retry',
        many(699, n => [`m${n}`, 'success']),
      );
      expect(await read()).toMatchObject({
        reason: failedIn('"m699"'),
        lastRun: { streams: { length: 500 } },
      });
      expect(await dbt('retry', { m699: 'success' })).toBe('up_to_date');
    });
  });

  describe('the age of the data', () => {
    it('is that of the oldest model, whatever has run since', async () => {
      const { dbt, portal, read, parts } = await setUp();
      await dbt('build', { ...BUILT, 'seed.countries': 'success' });
      portal.pass('2d');
      expect(await dbt('snapshot', { 'snapshot.prices': 'success' })).toBe(
        'stale',
      );
      expect(await dbt('test', { 'test.totals': 'pass' })).toBe('stale');
      expect(
        await dbt('run --select customers', { customers: 'success' }),
      ).toBe('stale');
      expect((await read()).reason).toContain(
        'The latest runs left out "orders".',
      );
      expect(await parts()).toEqual([
        { id: 'model.shop.orders', name: 'orders', state: 'late' },
      ]);
      expect(await dbt('run --select orders', { orders: 'success' })).toBe(
        'up_to_date',
      );
    });

    it('follows a team that always makes one selection, as its models come and go', async () => {
      const { dbt, portal } = await setUp();
      for (const nodes of [
        BROKEN,
        BUILT,
        { customers: 'success' },
        { customers: 'success' },
      ]) {
        portal.pass('1d');
        expect(await dbt('build --select tag:x', nodes)).toBe(
          nodes === BROKEN ? 'failing' : 'up_to_date',
        );
      }
    });

    it('waits for all of target.models, in however many runs', async () => {
      const { dbt, read, portal } = await setUp({
        target: { models: ['orders', 'customers'] },
      });
      expect(await dbt('run --select orders', { orders: 'success' })).toBe(
        'awaiting_first_run',
      );
      expect((await read()).reason).toContain('left out "customers"');
      expect(
        await dbt('run --select customers', { customers: 'success' }),
      ).toBe('up_to_date');
      portal.pass('2d');
      expect(
        await dbt('build', { orders: 'success', renamed: 'success' }),
      ).toBe('stale');
    });

    it('is not renewed by a partial report unless all streams are known and refreshed', async () => {
      const { report, portal } = await setUp();
      const partial = states => report('succeeded', states, { partial: true });
      await report('succeeded');
      portal.pass('2d');
      expect(await partial({ a: 'succeeded' })).toBe('stale');
      await report('succeeded', { a: 'succeeded', b: 'succeeded' });
      portal.pass('2d');
      expect(await partial({})).toBe('stale');
      expect(await partial({ a: 'succeeded' })).toBe('stale');
      expect(await partial({ b: 'succeeded' })).toBe('up_to_date');
    });
  });

  describe('an edit of target.models', () => {
    const BOTH = ['orders', 'customers'];
    const CUSTOMERS = ['run --select customers', { customers: 'success' }];
    const setUpWith = models => setUp({ target: models && { models } });

    it.each([
      [BOTH, undefined],
      [undefined, BOTH],
      [BOTH, ['model.shop.orders']],
      [['orders'], BOTH],
    ])('from %j to %j lets a failed model stand', async (from, to) => {
      const { dbt, list, read, told } = await setUpWith(from);
      await dbt('build', BROKEN);
      expect(await list(to)).toBe('failing');
      expect(await dbt(...CUSTOMERS)).toBe('failing');
      expect((await read()).reason).toBe(failedIn('"orders"'));
      expect(await dbt('run --select orders', { orders: 'success' })).toBe(
        'up_to_date',
      );
      expect(told()).toEqual(['alert', 'recovery']);
    });

    it.each(['error', 'skipped'])(
      'that drops a model (%s) is no recovery, and can be taken back',
      async orders => {
        const { dbt, list, told } = await setUpWith(BOTH);
        await dbt('build', { ...BUILT, orders });
        expect(await list(['customers'])).toBe('up_to_date');
        await dbt(...CUSTOMERS);
        expect(await dbt(...CUSTOMERS)).toBe('up_to_date');
        expect(told()).toEqual(['alert', 'closed']);
        expect(await list(BOTH)).toBe('failing');
        await list(['customers']);
        await dbt('run', BUILT);
        expect(await list(BOTH)).toBe('up_to_date');
      },
    );

    it.each([[BOTH], [undefined]])(
      'to %j takes in the failure and the age of a model that was left out',
      async to => {
        const { dbt, list, read, portal } = await setUpWith(['customers']);
        await dbt('build', BUILT);
        expect(await list(to)).toBe('up_to_date');
        await list(['customers']);
        portal.pass('2d');
        expect(await dbt(...CUSTOMERS)).toBe('up_to_date');
        expect(await list(to)).toBe('stale');
        expect(await dbt(...CUSTOMERS)).toBe('stale');
        await list(['customers']);
        expect(await dbt('build', BROKEN)).toBe('up_to_date');
        expect(await list(to)).toBe('failing');
        expect((await read()).reason).toBe(failedIn('"orders"'));
      },
    );

    it.each([[BOTH], [undefined]])(
      'to %j takes in what became of a model in files without any wanted one',
      async to => {
        const { dbt, list, read, told } = await setUpWith(['customers']);
        await dbt('build', BUILT);
        const before = await read();
        expect(await dbt('run --select orders', { orders: 'error' })).toBe(
          'up_to_date',
        );
        await dbt('build --select +orders', { orders: 'skipped' });
        expect((await read()).lastRun).toEqual(before.lastRun);
        expect(told()).toEqual([]);
        expect(await list(to)).toBe('failing');
        expect((await read()).reason).toBe(failedIn('"orders"'));

        await list(['customers']);
        await dbt('run --select orders', { orders: 'success' });
        expect(await list(to)).toBe('up_to_date');
      },
    );

    it('takes in the failed tests of a model, but not those of its namesake or deleted ones', async () => {
      const { dbt, list, read, post } = await setUpWith(['customers']);
      const nodes = {
        ...BUILT,
        stg_orders: 'success',
        'test.unique_orders_id.1a': 'fail',
        'test.unique_stg_orders_id.2b': 'fail',
        'test.not_null_orders_id.3c': 'fail',
      };
      expect(await dbt('build', nodes)).toBe('up_to_date');
      await post(now => manifest(now, Object.keys(nodes).slice(0, -1)));
      expect(await list(BOTH)).toBe('check_failed');
      expect((await read()).checks.failed).toEqual([
        'dbt: shop.unique_orders_id.1a',
      ]);
    });

    it('goes by the manifest for whose a test is, whichever comes first', async () => {
      const { dbt, list, read, post } = await setUpWith(['customers']);
      const tested = {
        'test.totals_add_up': 'orders',
        'test.no_orders_lost.1a': 'customers',
      };
      const nodes = { ...BUILT, ...mapValues(tested, () => 'fail') };
      const failed = async () => (await read()).checks.failed.sort();
      await dbt('build', nodes);
      await post(now => manifest(now, Object.keys(nodes), tested));
      expect(await failed()).toEqual(['dbt: shop.no_orders_lost.1a']);
      await dbt('build', nodes);
      expect(await failed()).toEqual(['dbt: shop.no_orders_lost.1a']);
      await list(['orders']);
      expect(await failed()).toEqual(['dbt: shop.totals_add_up']);
    });

    it('waits for a model that no build has had', async () => {
      const { dbt, list, portal } = await setUp();
      portal.pass('2d');
      await dbt('build', BUILT);
      expect(await list([...BOTH, 'refunds'])).toBe('awaiting_first_run');
      expect(await dbt(...CUSTOMERS)).toBe('awaiting_first_run');
      expect(await dbt('run --select refunds', { refunds: 'success' })).toBe(
        'up_to_date',
      );
    });
  });

  describe('a failed test', () => {
    const FAILED = { ...BUILT, 'test.old.1a': 'fail' };
    const EDITED = { ...BUILT, 'test.new.2b': 'pass' };

    it.each(['build', 'build --select tag:x'])(
      'is gone when `dbt %s` runs again without it, and a repeat does not bring it back',
      async command => {
        const { dbt, post, portal, api } = await setUp();
        const failure = runResults(portal.now, command, FAILED);
        expect(await post(() => failure)).toBe('check_failed');
        expect(await dbt(command, EDITED)).toBe('up_to_date');
        expect(await post(() => failure)).toBe('up_to_date');
        expect(await api.checks('job')).toMatchObject([
          { name: 'dbt: shop.new.2b' },
        ]);
      },
    );

    it.each([
      ['build', 'run'],
      ['build', 'retry'],
      ['build', 'build --select orders'],
      ['build --select state:modified', 'build --select state:modified'],
    ])(
      'stands after `dbt %s` through `dbt %s`, until a manifest lacks it',
      async (first, second) => {
        const { dbt, post } = await setUp();
        await dbt(first, FAILED);
        expect(await dbt(second, BUILT)).toBe('check_failed');
        expect(await post(now => manifest(now, Object.keys(FAILED)))).toBe(
          'check_failed',
        );
        expect(await post(now => manifest(now, Object.keys(EDITED)))).toBe(
          'up_to_date',
        );
      },
    );

    it('is not forgotten with time, nor a stale source by a build', async () => {
      const { dbt, post, portal, told, read } = await setUp({
        schedule: { every: '31d' },
      });
      await dbt('build', FAILED);
      portal.pass('8d');
      expect(
        await post(now => freshness(now, { 'source.raw.sales': 'error' })),
      ).toBe('check_failed');
      expect((await read()).checks.failed).toHaveLength(2);
      await dbt('build', EDITED);
      expect((await read()).checks.failed).toEqual([
        'dbt: freshness of shop.raw.sales',
      ]);
      expect(told()).not.toContain('recovery');
    });

    it('stands through an edit of target.models, until a build shows it to be on another model', async () => {
      const { dbt, portal, replica, read } = await setUp();
      const nodes = {
        ...BUILT,
        'test.unique_orders_id.1a': 'fail',
        'test.unique_customers_id.2b': 'fail',
      };
      await dbt('build', nodes);
      portal.declare('job', { ...PUSHED, target: { models: ['orders'] } });
      await replica.syncCatalog();
      expect(await dbt('run', BUILT)).toBe('check_failed');
      await dbt('build', nodes);
      expect((await read()).checks.failed).toEqual([
        'dbt: shop.unique_orders_id.1a',
      ]);
    });

    it('counts among 4,500', async () => {
      const { dbt, read } = await setUp();
      await dbt('build', {
        ...BUILT,
        ...many(4500, n => [`test.t${n}`, n < 1200 ? 'fail' : 'pass']),
      });
      expect((await read()).checks).toMatchObject({
        total: 4500,
        passed: 3300,
        failed: { length: 1200 },
      });
      expect(
        await dbt(
          'retry',
          many(1199, n => [`test.t${n}`, 'pass']),
        ),
      ).toBe('check_failed');
    }, 120_000);

    it('cannot be run from here, and nothing says that it was', async () => {
      const { dbt, api } = await setUp({
        checks: [{ name: 'young', maxAge: '2d' }],
      });
      await dbt('build', FAILED);
      const { status, body } = await api.send(
        'post',
        `${pathOf('job')}/checks/run`,
      );
      expect([status, body.error.message]).toEqual([
        409,
        expect.stringContaining('no check that the portal can run'),
      ]);
      expect((await api.ok('get', '/activity?kind=run')).items).toEqual([]);
    });
  });

  describe('dbt 2', () => {
    it.each(['sources/v3', 'freshness/v0'])(
      'has its statuses read in %s',
      async schema => {
        const { post, read } = await setUp();
        await post(now =>
          freshness(
            now,
            {
              'source.raw.a': 'Pass',
              'source.raw.b': 'Warn',
              'source.raw.c': 'Error',
            },
            schema,
          ),
        );
        expect((await read()).checks).toMatchObject({
          passed: 2,
          warned: ['dbt: freshness of shop.raw.b'],
          failed: ['dbt: freshness of shop.raw.c'],
        });
      },
    );

    it('has an ephemeral model left out, and a real skip counted', async () => {
      const { dbt2 } = await setUp();
      const skipped = message => ({
        ...BUILT,
        paid: { status: 'skipped', message },
      });
      expect(await dbt2('run', skipped('Skipped'))).toBe('up_to_date');
      expect(
        await dbt2('run', skipped('Skipped due to upstream failure')),
      ).toBe('failing');
    });

    it('has built a model with a warning, and keeps the result of a reused test', async () => {
      const { dbt2, read } = await setUp();
      expect(
        await dbt2('build', {
          orders: 'warn',
          'test.a': 'pass',
          'test.b': 'fail',
        }),
      ).toBe('check_failed');
      await dbt2('build', {
        orders: 'warn',
        'test.a': 'reused',
        'test.b': 'reused',
      });
      expect((await read()).checks).toMatchObject({
        passed: 1,
        failed: ['dbt: shop.b'],
      });
    });

    it.each([
      ['(select * from "a"."b" where false limit 0)', {}, 'awaiting_first_run'],
      [
        `(select * from a.b where at >= '2027-01-01T00:00:00+00:00' and at < '2027-01-04T00:00:00+00:00')`,
        {},
        'awaiting_first_run',
      ],
      [
        `(select * from a.b where at >= to_timestamp_tz('2027-01-01T00:00:00+00:00') and at < to_timestamp_tz('2027-01-04T00:00:00+00:00'))`,
        {},
        'awaiting_first_run',
      ],
      [
        `(select * from a.b where at >= '2027-01-01T00:00:00+00:00' and at < '2027-01-04T00:00:00+00:00')`,
        { batch_results: {} },
        'up_to_date',
      ],
      [`(select * from a.b where at >= '2027-01-01')`, {}, 'up_to_date'],
    ])(
      'is told to be --empty or --sample by reading %s',
      async (input, rest, verdict) => {
        const { dbt2 } = await setUp();
        const orders = {
          status: 'success',
          compiled_code: `select 1 from ${input}`,
          ...rest,
        };
        expect(await dbt2('run', { orders })).toBe(verdict);
      },
    );

    it('takes as long as its nodes did side by side', async () => {
      const { dbt2, read, portal } = await setUp();
      const startedAt = new Date(portal.now - 4 * 60_000).toISOString();
      await dbt2('run', {
        orders: { status: 'success', timing: [{ started_at: startedAt }] },
      });
      expect((await read()).lastRun.startedAt).toBe(startedAt);
    });

    it('does not say what it selected, so only a manifest shows that a model is gone', async () => {
      const { dbt2, post } = await setUp();
      await dbt2('build', BROKEN);
      expect(await dbt2('build', { customers: 'success' })).toBe('failing');
      expect(await post(now => manifest(now, ['customers']))).toBe(
        'up_to_date',
      );
    });
  });

  describe('a report', () => {
    it('of success with a failed stream has failed, until that stream or the whole job succeeds', async () => {
      const { report, read } = await setUp();
      expect(await report('succeeded', { a: 'failed', b: 'succeeded' })).toBe(
        'failing',
      );
      expect(await read()).toMatchObject({
        reason: failedIn('"a"'),
        lastRun: { status: 'failed' },
        lastSuccessAt: null,
      });
      expect(
        await report('succeeded', { b: 'succeeded' }, { partial: true }),
      ).toBe('failing');
      expect(
        await report('succeeded', { a: 'cancelled', b: 'succeeded' }),
      ).toBe('failing');
      expect(await report('succeeded', { b: 'succeeded' })).toBe('up_to_date');
    });

    it('of a failure that names no stream is not made up for by a part', async () => {
      const { report } = await setUp();
      await report('failed');
      expect(
        await report('succeeded', { a: 'succeeded' }, { partial: true }),
      ).toBe('failing');
      expect(await report('succeeded')).toBe('up_to_date');
    });

    it('of a new attempt ends a failure only when it succeeds', async () => {
      const { report, told } = await setUp();
      await report('succeeded');
      await report('failed', { a: 'failed' }, { id: 'x' });
      expect(
        await report('running', { a: 'running' }, { id: 'x', attempt: 2 }),
      ).toBe('failing');
      expect(await report('cancelled', {}, { id: 'x', attempt: 2 })).toBe(
        'failing',
      );
      await report('failed', { a: 'failed' }, { id: 'x', attempt: 3 });
      expect(told()).not.toContain('recovery');
      expect(await report('succeeded', {}, { id: 'x', attempt: 4 })).toBe(
        'up_to_date',
      );
    });

    it('that withdraws a success brings back the failure which that success had ended', async () => {
      const { report, read } = await setUp();
      await report('failed', { a: 'failed' });
      await report('succeeded', { a: 'succeeded' }, { id: 'x', partial: true });
      expect(
        await report('succeeded', { b: 'succeeded' }, { partial: true }),
      ).toBe('up_to_date');
      await report('cancelled', { a: 'cancelled' }, { id: 'x' });
      expect((await read()).reason).toBe(failedIn('"a"'));
    });
  });

  describe('OpenLineage', () => {
    const OF_APP = { parent: ['app', 'one'] };

    it.each([
      ['child', OF_APP],
      ['grandchild', { parent: ['stage', 'inner', 'app', 'one'] }],
    ])(
      'fails a completed run whose %s failed, and names it',
      async (_, parent) => {
        const { event, read } = await setUp(APP);
        await event('START', 'app', 'one');
        await event('START', 'app.insert', 'a', parent);
        await event('FAIL', 'app.insert', 'a', parent);
        await event('COMPLETE', 'app.insert', 'a', parent);
        expect(await event('COMPLETE', 'app', 'one')).toBe('failing');
        expect((await read()).reason).toBe(failedIn('"app.insert"'));
        expect(await event('START', 'app', 'two')).toBe('failing');
        expect(await event('COMPLETE', 'app', 'two')).toBe('up_to_date');
      },
    );

    it('does not count a child that was tried again and completed', async () => {
      const { event, told } = await setUp(APP);
      await event('START', 'app', 'one');
      await event('FAIL', 'app.insert', 'a', OF_APP);
      await event('START', 'app.insert', 'b', OF_APP);
      expect(await event('COMPLETE', 'app.insert', 'b', OF_APP)).toBe(
        'awaiting_first_run',
      );
      expect(await event('COMPLETE', 'app', 'one')).toBe('up_to_date');
      expect(told()).toEqual([]);
    });

    it('takes a START after a FAIL as a new attempt, and a bare COMPLETE as none', async () => {
      const { event, read, portal } = await setUp(APP);
      await event('START', 'app', 'one');
      await event('FAIL', 'app', 'one', { outputs: [{ name: 'orders' }] });
      expect(await event('COMPLETE', 'app', 'one')).toBe('failing');
      portal.pass('2d');
      expect(await event('START', 'app', 'one')).toBe('failing');
      expect((await read()).activeRun).toMatchObject({ attempt: 2 });
      expect(await event('COMPLETE', 'app', 'one')).toBe('up_to_date');
    });

    it('drops an assertion that a later run is without, unless it came apart from the runs', async () => {
      const { event, read } = await setUp(APP);
      const failing = assertion => ({
        inputs: [
          {
            name: 'orders',
            facets: {
              dataQualityAssertions: {
                assertions: [{ assertion, success: false }],
              },
            },
          },
        ],
      });
      await event('OTHER', 'app', 'audit', failing('apart'));
      await event('COMPLETE', 'app.test', 'a', {
        ...OF_APP,
        ...failing('within'),
      });
      await event('COMPLETE', 'app', 'one');
      expect((await read()).checks.failed).toHaveLength(2);
      await event('COMPLETE', 'app', 'two');
      expect((await read()).checks.failed).toEqual([
        'OpenLineage: apart on orders',
      ]);
    });
  });

  describe('a dismissal', () => {
    const NODES = { ...BROKEN, 'test.totals': 'fail' };
    const BOTH = { parts: ['model.shop.orders'], checks: ['dbt: shop.totals'] };

    it('ends the failures so far, is recorded, and does not hide a later one', async () => {
      const { post, dbt, dismiss, portal, api, replica, told } = await setUp();
      const failure = runResults(portal.now, 'build', NODES);
      await post(() => failure);
      expect(await dismiss({ parts: BOTH.parts })).toBe('check_failed');
      expect(await dismiss({ checks: BOTH.checks })).toBe('up_to_date');
      await replica.settle();
      expect(told()).not.toContain('recovery');
      expect(portal.inbox.at(-1).title).toContain('dismissed');
      expect(
        (await api.ok('get', '/activity?kind=incident')).items,
      ).toContainEqual(
        expect.objectContaining({
          actor: 'user:default/finance',
          text: 'Dismissed "orders": Retired',
        }),
      );
      expect(portal.audits).toContainEqual(
        expect.objectContaining({
          actionType: 'dismiss',
          checks: BOTH.checks,
          reason: 'Retired',
        }),
      );

      expect(await post(() => failure)).toBe('up_to_date');
      expect(await dbt('test', { 'test.totals': 'fail' })).toBe('check_failed');
      expect(await dbt('run', BROKEN)).toBe('failing');
    });

    it('lets go of a model that is no longer run, but makes no old data new', async () => {
      const { dbt, dismiss, portal, parts } = await setUp();
      await dbt('run', BUILT);
      portal.pass('2d');
      await dbt('run --select customers', { customers: 'success' });
      expect(await dismiss({ parts: BOTH.parts })).toBe('up_to_date');
      portal.pass('2d');
      expect(await parts()).toEqual([]);
      await dbt('run', { customers: 'error' });
      expect(await dismiss({ parts: ['model.shop.customers'] })).toBe('stale');
    });

    it('covers a failure that names no stream, but not the next attempt', async () => {
      const { report, dismiss, parts } = await setUp();
      await report('succeeded');
      await report('failed', {}, { id: 'x' });
      expect(await parts()).toMatchObject([{ id: '', state: 'failed' }]);
      expect(await dismiss({ parts: [''] })).toBe('up_to_date');
      expect(await report('failed', {}, { id: 'x', attempt: 2 })).toBe(
        'failing',
      );
    });

    it('is refused to an operator, without a reason, and for what is not in trouble', async () => {
      const { dbt, api, read } = await setUp({
        operators: ['support'],
        checks: [{ name: 'own', rows: { min: 1 } }],
      });
      await dbt('build', BUILT);
      await dbt('build', NODES);
      const statusOf = async (body, client = api) =>
        (
          await client.send('post', `${pathOf('job')}/dismissals`, {
            body: { reason: 'Retired', ...body },
          })
        ).status;
      expect([
        await statusOf(BOTH, api.as('support')),
        await statusOf({ ...BOTH, reason: ' ' }),
        await statusOf({}),
        await statusOf({ ...BOTH, parts: ['model.shop.customers'] }),
        await statusOf({ ...BOTH, checks: ['own'] }),
      ]).toEqual([403, 400, 400, 409, 409]);
      expect(await read()).toMatchObject({
        verdict: 'failing',
        checks: { failed: ['own', 'dbt: shop.totals'] },
      });
    });
  });

  describe('in any order and with any repetition', () => {
    const nodes = (names, states) =>
      fc.dictionary(fc.constantFrom(...names), fc.constantFrom(...states));
    /** For each kind of sender: one step, and the request that it makes. */
    const SENDERS = {
      'dbt artifacts': [
        fc.tuple(
          fc.constantFrom(
            'build',
            'run',
            'retry',
            'build --select x',
            'manifest',
          ),
          nodes('abc', ['success', 'success', 'error', 'skipped']),
          nodes(['test.s', 'test.t'], ['pass', 'fail']),
        ),
        ([command, built, tested], name, now) => {
          const all = command === 'run' ? built : { ...built, ...tested };
          return [
            `${pathOf(name)}/reports/dbt`,
            command === 'manifest'
              ? manifest(now, Object.keys(all))
              : runResults(now, command, all),
          ];
        },
      ],
      reports: [
        fc.tuple(
          fc.constantFrom('succeeded', 'succeeded', 'failed', 'cancelled'),
          nodes('abc', ['succeeded', 'succeeded', 'failed', 'cancelled']),
          fc.boolean(),
        ),
        ([status, states, partial], name, now) => [
          `${pathOf(name)}/reports`,
          {
            id: now,
            status,
            partial,
            streams: streams(states),
            finishedAt: new Date(now).toISOString(),
          },
        ],
      ],
      events: [
        fc.tuple(
          fc.constantFrom('START', 'COMPLETE', 'FAIL', 'ABORT'),
          fc.boolean(),
        ),
        ([type, isChild], name, now) => [
          '/api/v1/lineage',
          isChild
            ? lineageEvent(now, type, 'child', 'a', { parent: [name, 'one'] })
            : lineageEvent(now, type, name, 'one'),
        ],
      ],
    };

    it.each(Object.keys(SENDERS))(
      '%s end in one state',
      async sender => {
        const portal = await createPortal();
        const { api, syncCatalog } = await portal.start();
        const [anyStep, toRequest] = SENDERS[sender];
        let count = 0;
        const stateAfter = async (steps, order) => {
          const name = `job-${++count}`;
          portal.entities.clear();
          portal.declare(name, {
            ...PUSHED,
            ...(sender === 'events' && {
              target: { namespace: 'etl', job: name },
            }),
          });
          await syncCatalog();
          const requests = steps.map((step, index) =>
            toRequest(step, name, portal.now - (10 - index) * 60_000),
          );
          for (const index of order) {
            await api.ok('post', ...requests[index]);
          }
          const dashboard = await api.dashboard(name);
          return {
            ...pick(
              dashboard,
              'verdict',
              'reason',
              'lastSuccessAt',
              'consecutiveFailures',
            ),
            failed: dashboard.checks.failed.sort(),
            parts: (await api.ok('get', `${pathOf(name)}/troubled-parts`))
              .items,
          };
        };
        await fc.assert(
          fc.asyncProperty(
            fc.array(anyStep, { minLength: 3, maxLength: 6 }).chain(steps => {
              const twice = [...steps.keys(), ...steps.keys()];
              return fc.tuple(
                fc.constant(steps),
                fc.shuffledSubarray(twice, { minLength: twice.length }),
              );
            }),
            async ([steps, order]) => {
              expect(await stateAfter(steps, order)).toEqual(
                await stateAfter(steps, [...steps.keys()]),
              );
            },
          ),
          { seed: 13, numRuns: 15, endOnFailure: true },
        );
      },
      120_000,
    );
  });
});
