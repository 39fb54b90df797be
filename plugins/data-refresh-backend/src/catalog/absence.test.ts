import { range } from 'lodash';
import { pathOf } from '../__testUtils__/TestClient';
import { describePortal } from '../__testUtils__/TestPortal';

const PUSHED = {
  source: 'push',
  datasets: undefined,
  schedule: { every: '90d' },
};
const on = (...dependsOn) => ({ dependsOn });
const ref = name => `resource:default/${name}`;

describePortal('while something is missing from the catalog', createPortal => {
  /** Every dashboard has had a good run. A declaration without a definition is a table. */
  async function start(declarations) {
    const portal = await createPortal();
    const owners = new Map();
    const declare = (name, refresh, options?) => {
      owners.set(name, options?.owner ?? 'finance');
      portal.declare(name, refresh, options);
      if (!refresh) {
        delete portal.entities.get(name).spec.refresh;
      }
    };
    declarations.forEach(each => declare(...each));
    const replica = await portal.start();
    const { api, live, settle, syncCatalog } = replica;
    const report = (name, status) => {
      portal.pass('1s');
      return api.as(owners.get(name)).report(name, { id: portal.now, status });
    };
    for (const [name] of declarations.filter(each => each[1] === PUSHED)) {
      await report(name, 'succeeded');
    }
    await settle();
    return {
      ...replica,
      portal,
      declare,
      report,
      verdict: async name => (await api.dashboard(name)).verdict,
      told: () =>
        portal.inbox
          .splice(0)
          .map(each => `${each.recipient.split('/')[1]}: ${each.title}`),
      async wait(duration, step = '1m') {
        await syncCatalog();
        await live(duration, step);
        await syncCatalog();
      },
      /** Resolves to the function that brings them back. */
      async remove(...names) {
        const entities = names.map(name => portal.entities.get(name));
        names.forEach(name => portal.entities.delete(name));
        await syncCatalog();
        return async () => {
          entities.forEach(each =>
            portal.entities.set(each.metadata.name, each),
          );
          await syncCatalog();
        };
      },
    };
  }

  describe('an upstream', () => {
    const CHAIN = [
      ['a', PUSHED, { owner: 'billing' }],
      ['table', undefined, on('a')],
      ['b', PUSHED, on('table')],
      ['c', PUSHED, { ...on('b'), owner: 'sales' }],
    ];

    it('that was failing and is renamed keeps its dependants from green, and one owner is told', async () => {
      const { api, declare, remove, report, told, verdict, wait } =
        await start(CHAIN);
      await report('a', 'failed');
      await wait('1m');
      told();

      declare('renamed', PUSHED);
      await remove('a');
      expect(await api.dashboard('b')).toMatchObject({
        verdict: 'upstream_problem',
        reason: expect.stringContaining(`${ref('a')} has left the catalog`),
        upstream: { causes: [], gone: [ref('a')] },
      });
      expect(await verdict('c')).toBe('upstream_problem');
      await wait('14m');
      expect(told()).toEqual([]);
      await wait('3m');
      expect(told().sort()).toEqual([
        'billing: a: no longer monitored',
        'finance: b: an upstream is in trouble',
      ]);
      expect(await api.names('needsAttention=true')).toContain('b');
      expect(
        JSON.stringify(await api.ok('get', `${pathOf('c')}/diagnosis`)),
      ).toContain(ref('a'));

      declare('table', undefined, on('renamed'));
      await wait('1m');
      expect([await verdict('b'), await verdict('c')]).toEqual([
        'up_to_date',
        'up_to_date',
      ]);
    });

    it('stays a problem after its history is deleted, until it returns', async () => {
      const { api, collect, portal, remove, report, told, verdict, wait } =
        await start(CHAIN);
      await report('a', 'failed');
      const restore = await remove('a');
      await wait('30m', '10m');
      portal.pass('31d');
      told();
      for (let round = 0; round < 2; round++) {
        await collect();
        await wait('1m');
        expect(await verdict('b')).toBe('upstream_problem');
      }
      const other = await portal.start();
      expect((await other.api.dashboard('c')).upstream.gone).toEqual([
        ref('a'),
      ]);
      expect(told()).toEqual([
        'finance: Still open: b: an upstream is in trouble',
        'sales: c: affected by an incident',
      ]);
      expect(await portal.db('runs')).toHaveLength(2);

      await restore();
      expect(await api.runs('a')).toEqual([]);
      await report('a', 'succeeded');
      expect(await verdict('c')).toBe('up_to_date');
      await collect();
      expect(await portal.db('dashboards')).toHaveLength(3);
    });

    it('that was healthy vouches for its dependants for 15 minutes, unless it reports a failure', async () => {
      const { portal, remove, report, verdict } = await start(CHAIN);
      await remove('a');
      expect(await verdict('b')).toBe('up_to_date');
      await report('a', 'failed');
      expect(await verdict('b')).toBe('upstream_problem');
      await report('a', 'succeeded');
      expect(await verdict('b')).toBe('up_to_date');
      portal.pass('15m');
      expect(await verdict('b')).toBe('upstream_problem');
    });

    it.each([[['table']], [['table', 'a']], [['b']], [['b', 'table']]])(
      'still passes its failure down when %j vanish',
      async names => {
        const { declare, remove, report, verdict, wait } = await start(CHAIN);
        await report('a', 'failed');
        await remove(...names);
        for (const duration of ['1m', '20m']) {
          await wait(duration, duration);
          expect(await verdict('c')).toBe('upstream_problem');
        }
        declare('c', PUSHED, { owner: 'sales' });
        await wait('1m');
        expect(await verdict('c')).toBe('up_to_date');
      },
    );

    it.each([
      ['failed', 'upstream_problem'],
      ['succeeded', 'up_to_date'],
    ])(
      'that loses its spec.refresh after a run that %s leaves %s',
      async (status, expected) => {
        const { declare, report, verdict, wait } = await start(CHAIN);
        await report('a', status);
        declare('a', undefined);
        await wait('20m', '10m');
        expect(await verdict('b')).toBe(expected);
      },
    );

    it('that never existed is named on the page and in the diagnosis, until it does', async () => {
      const { api, declare, wait } = await start([
        ['table', undefined, on('lost')],
        ['b', PUSHED, on('typo', 'table')],
      ]);
      const warnings = ['typo', 'lost'].map(
        name => `It depends on ${ref(name)}, which is not in the catalog.`,
      );
      expect((await api.dashboard('b')).catalogWarnings).toEqual(warnings);
      expect((await api.ok('get', `${pathOf('b')}/diagnosis`)).trouble).toEqual(
        warnings.map(text => ({ text })),
      );
      declare('typo', undefined);
      await wait('1m');
      expect((await api.dashboard('b')).catalogWarnings).toEqual([warnings[1]]);
    });
  });

  it('reports are kept, by token, by key and as lineage events', async () => {
    const target = { namespace: 'etl', job: 'load' };
    const { api, portal, remove, report, verdict } = await start([
      ['token', PUSHED],
      ['ping', PUSHED],
      ['key', PUSHED],
      ['lineage', { ...PUSHED, target }],
    ]);
    const names = [...portal.entities.keys()];
    const [ping, key] = [
      await api.key('ping', 'ping'),
      await api.key('key', 'report'),
    ];
    const restore = await remove(...names);

    await report('token', 'failed');
    await api.with('').send('post', `/ping/${ping.key}/fail`);
    await api
      .with(`Bearer ${key.key}`)
      .ok('post', '/keyed/reports', { id: 'x', status: 'failed' });
    await api.ok('post', '/api/v1/lineage', {
      eventType: 'FAIL',
      eventTime: new Date(portal.now),
      run: { runId: '0198f3a2-7b1c-7000-8000-000000000001' },
      job: { namespace: 'etl', name: 'load' },
    });
    const body = { id: 'y', status: 'succeeded' };
    const stranger = await api
      .as('sales')
      .send('post', `${pathOf('token')}/reports`, { body });
    expect(stranger.status).toBe(403);

    await restore();
    expect(await Promise.all(names.map(verdict))).toEqual(
      names.map(() => 'failing'),
    );
  });

  it('nobody is told of a gap under 15 minutes, and an open incident goes on', async () => {
    const { api, remove, report, told, verdict, wait } = await start([
      ['a', PUSHED],
      ['broken', PUSHED],
      ['table', undefined, on('a')],
      ['follower', { schedule: { after: 'upstream' } }, on('table')],
    ]);
    await report('broken', 'failed');
    await wait('1m');
    expect(told()).toHaveLength(1);

    const restore = await remove('a', 'broken', 'table');
    await wait('14m');
    expect(await verdict('follower')).toBe('up_to_date');
    await restore();
    await wait('20m', '10m');
    expect(told()).toEqual([]);
    expect(await api.incidents('broken')).toMatchObject([{ closedAt: null }]);
  });

  it('each route is told once after 15 minutes', async () => {
    const owner = n => ({ owner: n % 2 ? 'sales' : 'finance' });
    const { remove, told, wait } = await start(
      range(620).map(n => [`d${n}`, {}, owner(n)]),
    );
    await remove(...range(300).map(n => `d${n}`));
    await wait('14m', '7m');
    expect(told()).toEqual([]);
    await wait('3m');
    expect(told().sort()).toEqual([
      'finance: No longer monitored: 150 dashboards',
      'sales: No longer monitored: 150 dashboards',
    ]);
  }, 120_000);

  it('a catalog that is slowly rebuilt from empty removes nothing', async () => {
    const names = range(20).map(n => `d${n}`);
    const { api, declare, remove, told, wait } = await start(
      names.map(name => [name, {}]),
    );
    await remove(...names);
    for (const name of names) {
      await wait('20m', '10m');
      expect((await api.summary()).total).toBe(20);
      declare(name, {});
    }
    await wait('2h', '1h');
    expect(told()).toEqual([]);
  });
});
