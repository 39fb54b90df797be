import { BROKEN } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal, eventually } from '../../__testUtils__/TestPortal';
import { iso } from '../../__testUtils__/times';

const DAILY = { schedule: { every: '1d' } };
const AFTER = { schedule: { after: 'upstream' } };
const on = (...dependsOn) => ({ dependsOn });

describePortal('upstream', createPortal => {
  async function start(dashboards) {
    const portal = await createPortal();
    dashboards.forEach(each => portal.declare(...each));
    const replica = await portal.start();
    const { api, syncCatalog, work } = replica;
    const items = async () =>
      (await api.ok('get', '/dashboards?sort=name')).items;
    return {
      ...replica,
      portal,
      verdicts: async () => (await items()).map(d => d.verdict).join(' '),
      runCounts: async () => (await items()).map(d => d.lastRun?.number ?? 0),
      async edit(...declaration) {
        portal.declare(...declaration);
        await syncCatalog();
      },
      /** Sweeps a few times, a second apart. */
      async settle() {
        for (let n = 0; n < 5; n++) {
          portal.pass('1s');
          await work();
        }
      },
    };
  }

  it('lists the cause, with how many it affects at any depth', async () => {
    const { api, edit, portal, run, syncCatalog, verdicts, work } = await start(
      [
        ['a', DAILY],
        ['b', DAILY, on('a')],
        ['c', {}, on('table')],
        ['d', DAILY, on('nothing')],
      ],
    );
    portal.declare('table', {}, on('b'));
    delete portal.entities.get('table').spec.refresh;
    await syncCatalog();
    await work();
    await run('c');
    expect(await verdicts()).toBe(
      'up_to_date up_to_date not_scheduled up_to_date',
    );

    await edit('a', { ...DAILY, ...BROKEN });
    await run('a');
    expect(await verdicts()).toBe(
      'failing upstream_problem upstream_problem up_to_date',
    );
    expect(await api.summary()).toMatchObject({
      counts: { upstream_problem: 2 },
      attention: { total: 1, items: [{ name: 'a', affects: 2 }] },
    });
    expect(await api.dashboard('c')).toMatchObject({
      reason: 'Its upstream "a" is failing.',
      needsAttention: false,
      upstream: {
        causes: [{ title: 'a', trouble: 'failing' }],
        readWhileBroken: false,
      },
    });

    await edit('a', DAILY);
    await work();
    expect(await verdicts()).toBe(
      'up_to_date up_to_date not_scheduled up_to_date',
    );
  });

  it.each(['paused', 'archived'])(
    'does not let a cause hide by being %s',
    async state => {
      const hourly = { schedule: { every: '1h' } };
      const { api, edit, portal, work } = await start([
        ['a', hourly],
        ['b', DAILY, on('a')],
      ]);
      await work();
      await edit('a', { ...hourly, state });
      expect((await api.summary()).attention.total).toBe(0);

      portal.pass('2h');
      expect((await api.summary()).attention.items).toMatchObject([
        {
          name: 'b',
          verdict: 'upstream_problem',
          reason: `Its upstream "a" is ${state}, and is overdue for a refresh.`,
        },
      ]);
      const { headers } = await api.send('get', `${pathOf('b')}/data/main`);
      expect(headers['x-data-refresh-verdict']).toBe('upstream_problem');
    },
  );

  it('refreshes once, in order, what was read while it was broken', async () => {
    const { api, edit, run, runCounts, settle, verdicts, portal } = await start(
      [
        ['a', BROKEN],
        ['b', {}, on('a')],
        ['c', DAILY, on('b')],
      ],
    );
    await run('a');
    await run('b');
    await settle();
    await edit('a', {});
    portal.pass('1s');
    await run('a');
    expect(await verdicts()).toBe(
      'not_scheduled upstream_problem upstream_problem',
    );

    await settle();
    expect(await verdicts()).toBe('not_scheduled not_scheduled up_to_date');
    expect(await runCounts()).toEqual([2, 2, 2]);
    const [b, c] = [await api.dashboard('b'), await api.dashboard('c')];
    expect(c.lastRun.startedAt > b.lastRun.finishedAt).toBe(true);
  });

  it('is harmless in a cycle', async () => {
    const { portal, runCounts, settle, verdicts } = await start([
      ['a', DAILY, on('c', 'a')],
      ['b', DAILY, on('a')],
      ['c', DAILY, on('b')],
    ]);
    await settle();
    portal.pass('3d');
    expect(await verdicts()).toBe('stale stale stale');
    await settle();
    expect(await verdicts()).toBe('up_to_date up_to_date up_to_date');
    const counts = await runCounts();
    await settle();
    expect(await runCounts()).toEqual(counts);
  });

  it('makes up a lost slot of a stale dashboard on a cycle', async () => {
    const { edit, portal, settle, verdicts } = await start([
      ['a', DAILY, on('b')],
      ['b', {}, on('a')],
    ]);
    await settle();
    await edit('a', { ...DAILY, typo: true }, on('b'));
    portal.pass('3d');
    await edit('a', DAILY, on('b'));
    expect(await verdicts()).toMatch(/^stale /);
    await settle();
    expect(await verdicts()).toBe('up_to_date not_scheduled');
  });

  it('reaches down a chain of a thousand', async () => {
    const chain = Array.from({ length: 1000 }, (_, n) => [
      `d${n + 1}`,
      {},
      on(`d${n}`),
    ]);
    const { api, run } = await start([['d0', BROKEN], ...chain]);
    await run('d0');
    expect((await run('d1000')).status).toBe('succeeded');
    expect((await api.summary()).attention.items).toMatchObject([
      { affects: 1000 },
    ]);
    expect(await api.names('verdict=upstream_problem')).toEqual(['d1000']);
  });

  describe('a schedule after upstream', () => {
    const MONTHLY = { schedule: { cron: '0 6 1 * *' } };

    it.each([['manual'], ['after-manual']])(
      'does not wait for %s, which has no schedule, and follows it when it runs',
      async other => {
        const { api, portal, run, settle, syncCatalog } = await start([
          ['manual', {}],
          ['after-manual', AFTER, on('manual')],
          ['often', { schedule: { every: '1h' } }],
          ['both', AFTER, on(other, 'often')],
        ]);
        await syncCatalog();
        const after = async (wait, action = () => {}) => {
          portal.pass(wait);
          await action();
          await settle();
          return (await api.runs('both')).length;
        };
        const first = await after('1h');
        expect([
          await after('1h'),
          await after('1h'),
          await after('1s'),
          await after('1s', () => run('manual')),
        ]).toEqual([1, 2, 2, 3].map(more => first + more));
      },
    );

    it('is due once every scheduled upstream has refreshed since its last start', async () => {
      const { portal, run, runCounts, settle } = await start([
        ['a', MONTHLY],
        ['b', MONTHLY],
        ['c', AFTER, on('a', 'b')],
        ['d', AFTER, on('c')],
      ]);
      const refresh = async name => {
        portal.pass('1s');
        await run(name);
        await settle();
        return (await runCounts()).slice(2);
      };
      expect(await refresh('a')).toEqual([0, 0]);
      expect(await refresh('b')).toEqual([1, 1]);
      expect(await refresh('b')).toEqual([1, 1]);
      expect(await refresh('a')).toEqual([2, 2]);
    });

    it('runs again for an upstream that finished during its run', async () => {
      const { api, begin, gate, portal, run, runCounts, runner, settle } =
        await start([
          ['a', {}],
          ['b', AFTER, on('a')],
        ]);
      await run('a');
      gate.hold();
      await begin();
      await eventually(() => gate.held.length);
      const [slow] = gate.held.splice(0);
      gate.release();

      portal.pass('1s');
      await api.runNow('a');
      await eventually(async () => (await runCounts())[0] === 2);
      slow.resolve();
      await runner.idle();
      await settle();
      expect(await runCounts()).toEqual([2, 2]);
    });

    it('is Stale an hour after becoming due, with no sweep', async () => {
      const { api, portal, run, settle, verdicts } = await start([
        ['a', {}],
        ['b', AFTER, on('a')],
      ]);
      await run('a');
      await settle();
      portal.setTime('03-01 08:00');
      expect(await verdicts()).toBe('not_scheduled up_to_date');
      await run('a');
      portal.pass('1h');
      expect(await api.dashboard('b')).toMatchObject({
        verdict: 'stale',
        staleAt: iso('03-01 09:00'),
      });
    });

    it('is invalid if it could never run, or never stop', async () => {
      const { api, edit, verdicts } = await start([
        ['a', AFTER, on('nothing')],
        ['b', AFTER, on('c')],
        ['c', AFTER, on('b')],
      ]);
      expect((await api.dashboard('a')).reason).toContain('would never run');
      expect((await api.dashboard('b')).reason).toContain('cycle');
      await edit('c', DAILY, on('b'));
      expect(await verdicts()).toBe(
        'invalid awaiting_first_run awaiting_first_run',
      );
    });
  });

  it('answers why a number looks wrong', async () => {
    const provenance = [
      { to: 2025, origin: 'the old shop', note: 'without refunds' },
    ];
    const { api, edit, portal, run } = await start([
      ['a', {}],
      ['b', {}, on('a')],
      ['c', { window: 'last 3 months', provenance }, on('b')],
    ]);
    const diagnose = async name => {
      const { causes, chain } = await api.ok(
        'get',
        `${pathOf(name)}/diagnosis`,
      );
      return {
        chain,
        suspects: causes.map(
          c => c.suspect && c.findings.map(f => f.text).join(' '),
        ),
      };
    };
    await run('a');
    expect((await diagnose('a')).suspects).toEqual([
      false,
      false,
      false,
      false,
    ]);

    await run('c');
    portal.pass('1m');
    await run('b');
    await edit('a', { state: 'paused' });
    expect(await diagnose('c')).toMatchObject({
      suspects: [
        expect.stringContaining('last 3 months'),
        expect.stringContaining('"b" finished after this data was read'),
        'Upstream "a" is paused.',
        'Until 2025: the old shop (without refunds) The last good run read source "files" with version 1.',
      ],
      chain: [
        { title: 'b', depth: 1, verdict: 'not_scheduled' },
        { title: 'a', depth: 2, verdict: 'paused' },
      ],
    });
  });
});
