import { BROKEN, sql } from '../__testUtils__/entities';
import { pathOf } from '../__testUtils__/TestClient';
import { describePortal, eventually, FILES } from '../__testUtils__/TestPortal';

const HOURLY = { schedule: { every: '1h' } };

describePortal('following the catalog', createPortal => {
  it('lists every entity that has a spec.refresh, however misspelt, and no other', async () => {
    const portal = await createPortal();
    const specs = {
      component: {
        type: 'service',
        refresh: { source: 'files', ...sql('from x') },
      },
      misspelt: {
        type: 'report',
        refresh: { sorce: 'files', ...sql('from x') },
      },
      empty: { type: 'report', refresh: null },
      static: { type: 'dashboard' },
    };
    for (const [name, spec] of Object.entries(specs)) {
      portal.declare(name);
      Object.assign(portal.entities.get(name), { kind: 'Component', spec });
    }
    const { api } = await portal.start();
    expect(await api.names('sort=name')).toEqual([
      'component',
      'empty',
      'misspelt',
    ]);
    expect(await api.names('verdict=invalid')).toEqual(['empty', 'misspelt']);
  });

  it('says where a check belongs that is not indented enough', async () => {
    const portal = await createPortal();
    portal.declare('arr', HOURLY);
    portal.entities.get('arr').spec.checks = [
      { name: 'few', rows: { max: 0 } },
    ];
    const { api } = await portal.start();
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'invalid',
      reason: expect.stringContaining(
        'spec.checks: Indent it: it belongs under spec.refresh',
      ),
    });
  });

  it('writes only what changed', async () => {
    const portal = await createPortal();
    ['a', 'b'].forEach(name => portal.declare(name, HOURLY));
    const { syncCatalog } = await portal.start();
    portal.declare('a', { schedule: { every: '60 minutes' } });
    portal.declare('b', HOURLY, { metadata: { title: 'Renamed' } });
    await syncCatalog();
    await syncCatalog();
    expect(portal.audits.map(audit => audit.entityRefs)).toEqual([
      ['resource:default/a', 'resource:default/b'],
      ['resource:default/b'],
    ]);
  });

  it('makes one dashboard invalid for a typo, and still serves its data', async () => {
    const portal = await createPortal();
    portal.declare('arr', { ...HOURLY, readers: 'sales' });
    portal.declare('other', HOURLY);
    const { api, syncCatalog, work } = await portal.start();
    await work();

    portal.declare('arr', { shedule: { every: '1h' }, readers: 'sales' });
    await syncCatalog();
    portal.pass('1h');
    await work();
    expect((await api.summary()).attention.items).toMatchObject([
      {
        verdict: 'invalid',
        reason:
          'spec.refresh.shedule: Unknown key "shedule". Did you mean "schedule"?',
        nextRunAt: null,
        lastRun: { number: 1 },
      },
    ]);
    expect((await api.as('sales').data('arr')).rows).toEqual([{ n: 1 }]);
    expect((await api.send('post', `${pathOf('arr')}/runs`)).status).toBe(409);
    expect(await api.runs('other')).toHaveLength(2);

    portal.declare('arr', HOURLY);
    await syncCatalog();
    await work();
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'up_to_date',
      lastRun: { number: 2 },
    });
  });

  it.each([
    [{ source: 'file' }, {}, 'Unknown source "file". Did you mean "files"?'],
    [{ timeout: '3h' }, {}, 'at most 2h'],
    [
      {},
      { location: 'url:https://git.example.com/mallory/a.yaml' },
      'allowedLocations',
    ],
    [{}, { metadata: { annotations: {} } }, 'no known location'],
    [{ source: 'a\0b' }, { metadata: { title: 'a\0b' } }, 'Unknown source'],
  ])('never runs %j %j', async (refresh, options, reason) => {
    const portal = await createPortal();
    portal.declare('arr', { ...HOURLY, ...refresh }, options);
    const { api, work } = await portal.start();
    await work();
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'invalid',
      reason: expect.stringContaining(reason),
      lastRun: null,
    });
  });

  it('runs the query as it stands when a queued run starts', async () => {
    const portal = await createPortal();
    portal.declare('arr', { ...HOURLY, ...BROKEN });
    const { api, sweep, syncCatalog, work } = await portal.start();
    await sweep();
    portal.declare('arr', HOURLY);
    await syncCatalog();
    await work();
    expect(await api.runs('arr')).toMatchObject([
      { status: 'succeeded', version: 2 },
    ]);
  });

  it.each([
    ['invalid', { shedule: 1 }],
    ['out of the catalog', undefined],
  ])('makes up a queued slot that it lost by being %s', async (_, mistake) => {
    const portal = await createPortal();
    portal.declare('arr', { schedule: { every: '7d' } });
    const { api, sweep, syncCatalog, work } = await portal.start();
    await sweep();
    const entity = portal.entities.get('arr');
    portal.declare('arr', mistake);
    if (!mistake) {
      portal.entities.delete('arr');
    }
    await syncCatalog();
    await work();

    portal.entities.set('arr', entity);
    await syncCatalog();
    await work();
    await work();
    expect((await api.runs('arr')).map(run => run.status)).toEqual([
      'cancelled',
      'succeeded',
    ]);
  });

  it('withdraws a queued slot when paused, and starts nothing on resuming', async () => {
    const portal = await createPortal();
    portal.declare('arr', HOURLY);
    const { api, sweep, syncCatalog, work } = await portal.start();
    await sweep();
    for (const state of ['paused', 'active']) {
      portal.declare('arr', { ...HOURLY, state });
      await syncCatalog();
      await work();
    }
    expect(await api.runs('arr')).toMatchObject([{ status: 'cancelled' }]);
  });

  it('is not green on data that a new holder of the ref may not serve', async () => {
    const portal = await createPortal();
    const weekly = { schedule: { every: '7d' } };
    portal.declare('arr', weekly);
    const sources = {
      files: FILES,
      other: { ...FILES, allowedLocations: 'file:**' },
    };
    const { api, syncCatalog, work } = await portal.start({ sources });
    await work();

    portal.declare(
      'arr',
      { ...weekly, source: 'other' },
      { location: 'file:/a.yaml' },
    );
    await syncCatalog();
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'awaiting_first_run',
      served: null,
    });
    await work();
    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'up_to_date',
      lastRun: { source: 'other', noChange: null },
    });
  });

  it('stops a deleted dashboard, which leaves the band and every list', async () => {
    const portal = await createPortal();
    portal.declare('arr', { ...HOURLY, ...BROKEN });
    const { api, begin, gate, runner, syncCatalog, work } =
      await portal.start();
    await work();
    portal.pass('1m');
    gate.hold();
    await begin();
    await eventually(() => gate.held.length);

    portal.entities.delete('arr');
    await syncCatalog();
    await runner.tick();
    portal.pass('1d');
    await work();
    expect(await api.summary()).toMatchObject({
      total: 0,
      attention: { total: 0 },
    });
    expect((await api.ok('get', '/runs')).items).toEqual([]);
    expect((await api.send('get', pathOf('arr'))).status).toBe(404);
    expect(await portal.db('runs').orderBy('id').pluck('status')).toEqual([
      'failed',
      'cancelled',
    ]);
  });

  it.each(['at once', 'halfway'])(
    'changes nothing when the catalog fails %s',
    async when => {
      const portal = await createPortal();
      ['a', 'b'].forEach(name =>
        portal.declare(name, { ...HOURLY, ...BROKEN }),
      );
      const { api, syncCatalog, work } = await portal.start();
      await work();
      const before = await api.summary();

      portal.catalog.streamEntities = async function* failing() {
        yield when === 'halfway' ? [portal.entities.get('a')] : [];
        throw new Error('Request failed with 503');
      };
      await expect(syncCatalog()).rejects.toThrow('503');
      expect(await api.summary()).toEqual(before);
      expect(before.attention.total).toBe(2);
    },
  );

  it('keeps a dashboard that a listing skipped', async () => {
    const portal = await createPortal();
    portal.declare('arr');
    const { api, syncCatalog } = await portal.start();
    portal.catalog.streamEntities = async function* nothing() {};
    await syncCatalog();
    expect(await api.names()).toEqual(['arr']);
  });

  it.each([
    ['1h', 1],
    ['31d', 0],
  ])('gives one that returns after %s its %d runs', async (away, runs) => {
    const portal = await createPortal();
    portal.declare('arr', {}, { metadata: { uid: 'first' } });
    const { api, collect, run, syncCatalog } = await portal.start();
    await run('arr');
    portal.entities.delete('arr');
    await syncCatalog();

    portal.pass(away);
    await collect();
    portal.declare('arr', {}, { metadata: { uid: 'second' } });
    await syncCatalog();
    expect(await api.names()).toEqual(['arr']);
    expect(await api.runs('arr')).toHaveLength(runs);
    expect(await portal.db('blob_chunks')).toHaveLength(runs);
  });

  it('removes over half of ten or more only once none has come back for an hour', async () => {
    const portal = await createPortal();
    const names = [...'abcdefghij'];
    const { api, syncCatalog } = await portal.start();
    const totalWith = async (count, after) => {
      portal.pass(after);
      portal.entities.clear();
      names.slice(0, count).forEach(name => portal.declare(name));
      await syncCatalog();
      return (await api.summary()).total;
    };

    expect(await totalWith(10, '0s')).toBe(10);
    expect(await totalWith(4, '0s')).toBe(10);
    expect(await totalWith(10, '59m')).toBe(10);
    expect(await totalWith(4, '1m')).toBe(10);
    expect(await totalWith(4, '59m')).toBe(10);
    expect(await totalWith(4, '1m')).toBe(4);
    expect(await totalWith(10, '1m')).toBe(10);
    expect(await totalWith(5, '1m')).toBe(5);
  });

  it('stores a thousand dashboards once, with two replicas at it', async () => {
    const portal = await createPortal();
    const replicas = [await portal.start(), await portal.start()];
    for (let n = 0; n < 1000; n++) {
      portal.declare(`d${n}`, HOURLY);
    }
    await Promise.all(replicas.map(({ syncCatalog }) => syncCatalog()));
    await Promise.all(replicas.map(({ sweep }) => sweep()));
    expect(await replicas[0].api.summary()).toMatchObject({
      total: 1000,
      inProgress: 1000,
    });
    expect(portal.logs).toEqual([]);
  });
});
