import { readdir } from 'node:fs/promises';
import { BROKEN, sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import {
  describePortal,
  eventually,
  FILES,
} from '../../__testUtils__/TestPortal';

const HOURLY = { schedule: { every: '1h' } };

const running = async api =>
  (await api.ok('get', '/runs?status=running')).items
    .map(run => run.title)
    .sort();

describePortal('the runner', createPortal => {
  it('records who started a run, its stages and its streams', async () => {
    const portal = await createPortal();
    portal.declare('arr', {
      datasets: [
        { name: 'main', sql: 'from range(3)' },
        { name: 'other', sql: 'from range(4)' },
      ],
    });
    const { run, scratch } = await portal.start();

    const finished = await run('arr');
    expect(finished).toMatchObject({
      number: 1,
      status: 'succeeded',
      trigger: 'on_demand',
      startedBy: 'user:default/finance',
      attempt: 1,
      rows: 7,
      hasSnapshot: true,
      streams: [
        { name: 'main', state: 'succeeded', rows: 3 },
        { name: 'other', state: 'succeeded', rows: 4 },
      ],
    });
    expect(finished.stages.map(({ stage }) => stage).join(' ')).toBe(
      'queued launching connecting reading checking publishing',
    );
    expect(await readdir(scratch.root)).toEqual([]);
  });

  it('runs one refresh of a dashboard at a time', async () => {
    const portal = await createPortal();
    portal.declare('arr');
    const [one, two] = [await portal.start(), await portal.start()];
    one.gate.hold();
    two.gate.hold();

    const replies = await Promise.all(
      [one, two, one].map(({ api }) =>
        api.send('post', `${pathOf('arr')}/runs`),
      ),
    );
    expect(replies.map(reply => reply.status).sort()).toEqual([202, 409, 409]);
    expect(replies.find(r => r.status === 409).body.error.message).toMatch(
      /^Run 1 of resource:default\/arr \(id \d+\) is still in progress/,
    );
  });

  it('closes the run of a dead replica as lost, and refuses its late result', async () => {
    const portal = await createPortal();
    portal.declare('arr', { ...HOURLY, ...sql('select uuid() as n') });
    const [dying, other] = [await portal.start(), await portal.start()];
    await dying.work();
    const before = await other.api.data('arr');

    portal.pass('1h');
    dying.gate.hold();
    await dying.begin();
    await eventually(() => dying.gate.held.length);
    portal.pass('10s');
    await dying.runner.tick();
    portal.pass('29s');
    await other.work();
    expect(await running(other.api)).toEqual(['arr']);
    portal.pass('1s');
    await other.work();
    expect(await other.api.dashboard('arr')).toMatchObject({
      verdict: 'failing',
      failure: { class: 'lost' },
    });

    dying.gate.release();
    await dying.runner.idle();
    expect(await other.api.data('arr')).toEqual(before);

    portal.pass('1m');
    await other.work();
    expect(await other.api.runs('arr')).toMatchObject([
      { status: 'succeeded' },
      { status: 'failed', hasSnapshot: false },
      { status: 'succeeded', trigger: 'retry' },
    ]);
  });

  it('publishes the runs that end together with one that cannot be stored', async () => {
    const portal = await createPortal();
    const names = ['arr', 'billing', 'churn'];
    names.forEach(name => portal.declare(name, HOURLY));
    const replica = await portal.start({ maxParallel: 3 });
    await replica.sweep();
    const { activeRun } = await replica.api.dashboard('billing');
    // An index that overflows for this run alone, once it has ended.
    await portal.db.raw(
      `create index spoiler on runs (abs(-9223372036854775807 - (id - ${activeRun.id - 1})))
       where id = ${activeRun.id} and finished_at is not null`,
    );
    // With no child to wait for, they end in step.
    jest
      .spyOn(replica.gate, 'refresh')
      .mockResolvedValue({ ok: true, datasets: [] });
    await replica.work();
    expect(await running(replica.api)).toEqual(['billing']);
    expect(await replica.api.summary()).toMatchObject({
      counts: { up_to_date: 2 },
    });
  });

  it('publishes a run that ends while the database is down, once it is back', async () => {
    const portal = await createPortal();
    portal.declare('arr', HOURLY);
    const replica = await portal.start();
    const { snapshots } = replica.runner.tools;
    const store = snapshots.store.bind(snapshots);
    let outage;
    jest.spyOn(snapshots, 'store').mockImplementation(async (...args) => {
      const stored = await store(...args);
      outage = jest
        .spyOn(portal.db.client, 'acquireConnection')
        .mockRejectedValue(new Error('The database is down'));
      return stored;
    });

    await replica.begin();
    await eventually(() => outage?.mock.calls.length >= 2);
    outage.mockRestore();
    await replica.runner.idle();
    expect(await replica.api.runs('arr')).toMatchObject([
      { status: 'succeeded', hasSnapshot: true },
    ]);
  });

  it('publishes a run whose connection drops just as it ends', async () => {
    const portal = await createPortal();
    portal.declare('arr', HOURLY);
    const replica = await portal.start();
    jest
      .spyOn(replica.runner.tools.snapshots, 'publish')
      .mockRejectedValueOnce(new Error('Connection terminated'));
    await replica.work();
    expect(await replica.api.runs('arr')).toMatchObject([
      { status: 'succeeded', hasSnapshot: true },
    ]);
  });

  it('stops work whose lease has been taken away', async () => {
    const portal = await createPortal();
    portal.declare('arr', HOURLY);
    const [frozen, other] = [await portal.start(), await portal.start()];
    frozen.gate.hold();
    await frozen.begin();
    await eventually(() => frozen.gate.held.length);
    portal.pass('30s');
    await other.sweep();

    await frozen.runner.tick();
    await frozen.runner.idle();
    expect(await other.api.runs('arr')).toMatchObject([
      { status: 'failed', failure: { class: 'lost' } },
    ]);
  });

  it('puts its runs back in the queue at an orderly shutdown', async () => {
    const portal = await createPortal();
    portal.declare('arr', HOURLY);
    const [leaving, other] = [await portal.start(), await portal.start()];
    leaving.gate.hold();
    await leaving.begin();
    await leaving.stop();
    expect(await other.api.dashboard('arr')).toMatchObject({
      consecutiveFailures: 0,
      activeRun: { status: 'queued', stage: 'queued', attempt: 2 },
    });

    await other.work();
    expect(await other.api.runs('arr')).toMatchObject([
      { status: 'succeeded', attempt: 2 },
    ]);
  });

  it.each([
    [sql('select 2 as n'), { status: 'succeeded', version: 2 }],
    [{ shedule: 1 }, { status: 'cancelled' }],
  ])(
    'lets a run that goes back in the queue follow an edit to %j',
    async (edit, expected) => {
      const portal = await createPortal();
      portal.declare('arr', HOURLY);
      const [leaving, other] = [await portal.start(), await portal.start()];
      leaving.gate.hold();
      await leaving.begin();
      portal.declare('arr', { ...HOURLY, ...edit });
      await other.syncCatalog();
      await leaving.stop();
      await other.work();
      expect(await other.api.runs('arr')).toMatchObject([expected]);
    },
  );

  it.each([
    [
      'connects',
      'connection_timeout',
      'Connecting to source "files" took too long.',
      [{ type: 'stage', stage: 'connecting' }],
    ],
    [
      'reads rows',
      'run_timeout',
      'The run took too long, and was stopped before the query of "main" on source "files" had finished.',
      [
        { type: 'stage', stage: 'connecting' },
        { type: 'stage', stage: 'reading' },
        { type: 'stream', dataset: 'main', rows: 5000, done: false },
      ],
    ],
  ])(
    'times a run out while it %s, as %s',
    async (_, kind, reason, progress) => {
      const portal = await createPortal();
      portal.declare('arr', { ...HOURLY, timeout: '20s' });
      const { api, begin, gate, runner } = await portal.start();
      gate.hold();
      await begin();
      await eventually(() => gate.held.length);
      progress.forEach(gate.held[0].request.onProgress);
      portal.pass('19s');
      await runner.tick();
      expect(await running(api)).toEqual(['arr']);

      portal.pass('1s');
      await runner.tick();
      await runner.idle();
      expect((await api.dashboard('arr')).failure).toEqual({
        class: kind,
        reason,
      });
    },
  );

  it('cancels through any replica, neither adding to a streak nor ending it', async () => {
    const portal = await createPortal();
    portal.declare('arr', { ...HOURLY, ...BROKEN });
    const [holder, other] = [await portal.start(), await portal.start()];
    await holder.work();
    portal.pass('1m');
    holder.gate.hold();
    await holder.begin();

    const { activeRun } = await other.api.dashboard('arr');
    expect(await other.api.cancel(activeRun)).toMatchObject({
      status: 'running',
      cancelRequested: true,
    });
    await holder.runner.tick();
    await holder.work();
    expect(await other.api.dashboard('arr')).toMatchObject({
      verdict: 'failing',
      consecutiveFailures: 1,
      failure: { class: 'schema_drift' },
      activeRun: null,
      lastRun: { status: 'cancelled' },
    });
    const again = await other.api.send('post', `/runs/${activeRun.id}/cancel`);
    expect(again.status).toBe(409);
  });

  it('publishes nothing from a run that was cancelled just before it ended', async () => {
    const portal = await createPortal();
    portal.declare('arr');
    const { api, gate, runner } = await portal.start();
    gate.hold();
    const run = await api.runNow('arr');
    await eventually(() => gate.held.length);
    await api.cancel(run);
    gate.release();
    await runner.idle();
    expect(await api.dashboard('arr')).toMatchObject({
      served: null,
      lastRun: { status: 'cancelled' },
    });
  });

  it("lets a person's run go first, and cancels a queued one at once", async () => {
    const portal = await createPortal();
    ['a', 'b', 'c'].forEach(name => portal.declare(name, HOURLY));
    portal.declare('asked');
    const { api, begin, gate, runner } = await portal.start({ maxParallel: 1 });
    gate.hold();
    await begin();
    expect(await api.runNow('asked')).toMatchObject({ waitingFor: 'runner' });
    const queued = (await api.dashboard('c')).activeRun;
    expect((await api.cancel(queued)).status).toBe('cancelled');

    await api.cancel((await api.dashboard('a')).activeRun);
    await runner.tick();
    await eventually(async () => (await running(api))[0] === 'asked');
    expect((await api.dashboard('b')).activeRun.status).toBe('queued');
  });

  it("holds a source's maxParallel across replicas, delaying no other source", async () => {
    const portal = await createPortal();
    const config = {
      sources: { files: FILES, narrow: { ...FILES, maxParallel: 1 } },
    };
    for (let n = 0; n < 6; n++) {
      portal.declare(`narrow-${n}`, { ...HOURLY, source: 'narrow' });
    }
    portal.declare('wide', HOURLY);
    const replicas = [await portal.start(config), await portal.start(config)];
    replicas.forEach(({ gate }) => gate.hold());

    await Promise.all(replicas.map(({ begin }) => begin()));
    const [{ api }] = replicas;
    expect(await running(api)).toEqual(['narrow-0', 'wide']);
    expect((await api.dashboard('narrow-1')).activeRun.waitingFor).toBe(
      'source',
    );

    replicas.forEach(({ gate }) => gate.release());
    await Promise.all(replicas.map(({ runner }) => runner.idle()));
    expect((await api.summary()).counts.up_to_date).toBe(7);
  });

  it('gives a source that others keep waiting one of two spare slots', async () => {
    const portal = await createPortal();
    const sources = { a: FILES, b: FILES, c: FILES, d: FILES };
    for (const name of ['a1', 'a2', 'a3', 'b1', 'b2', 'c1', 'd1']) {
      portal.declare(name, { ...HOURLY, source: name[0] });
    }
    const { api, begin, gate, runner } = await portal.start({ sources });
    gate.hold();
    await begin();
    portal.pass('4s');
    await runner.tick();
    expect(await running(api)).toEqual(['a1', 'a2']);

    portal.pass('1s');
    await runner.tick();
    expect(await running(api)).toEqual(['a1', 'a2', 'b1', 'c1']);

    gate.release();
    await runner.idle();
    expect((await api.summary()).counts.up_to_date).toBe(7);
  });

  it.each([
    ['the catalog is read', true],
    ['a runner takes it', false],
  ])('fails a queued run whose source is gone when %s', async (_, sync) => {
    const portal = await createPortal();
    portal.declare('arr', HOURLY);
    await (await portal.start()).sweep();

    const replica = await portal.start({ sources: {} }, { sync });
    await replica.work();
    await replica.syncCatalog();
    expect(await replica.api.dashboard('arr')).toMatchObject({
      verdict: 'invalid',
      reason: expect.stringContaining('Unknown source "files"'),
      lastRun: { status: 'failed', failure: { class: 'connection_removed' } },
    });
  });

  it('does not run for a location that the config no longer allows', async () => {
    const portal = await createPortal();
    portal.declare('arr', HOURLY);
    await (await portal.start()).sweep();

    const sources = { files: { ...FILES, allowedLocations: 'file:/other/**' } };
    const { api, work } = await portal.start({ sources }, { sync: false });
    await work();
    expect(await api.runs('arr')).toMatchObject([
      { failure: { class: 'connection_removed' }, streams: [] },
    ]);
  });
});
