import { createHash } from 'node:crypto';
import { countBy, keyBy, range } from 'lodash';
import { sql } from '../../__testUtils__/entities';
import {
  describePortal,
  eventually,
  FILES,
} from '../../__testUtils__/TestPortal';

const COUNT = 40;
const QUICK = 20;

const contentOf = text => Buffer.from(`file of ${text}`);

describePortal('a runner with many quick runs', createPortal => {
  /** The first runs answer at once, and the others when `release` is called. */
  async function startHerd(config = {}) {
    const portal = await createPortal();
    for (const n of range(COUNT)) {
      portal.declare(`d${n}`, {
        schedule: { every: '1h' },
        ...sql(`select ${n % 30}`),
      });
    }
    const replica = await portal.start(config);
    const { promise: released, resolve: release } = Promise.withResolvers();
    const source = { asked: [], now: 0, most: 0 };
    const answer = async ({ datasets: [{ sql: text }], entityRef, signal }) => {
      signal.throwIfAborted();
      source.most = Math.max(source.most, ++source.now);
      try {
        await new Promise((resolve, reject) => {
          signal.addEventListener('abort', reject);
          return source.asked.push(entityRef) > QUICK
            ? released.then(resolve)
            : setImmediate(resolve);
        });
      } finally {
        source.now--;
      }
      const content = contentOf(text);
      const file = { name: 'main', columns: [], rows: 1, fingerprint: text };
      return {
        ok: true,
        datasets: [
          {
            ...file,
            bytes: content.length,
            content: content.toString('base64'),
          },
        ],
      };
    };
    jest.spyOn(replica.gate, 'refresh').mockImplementation(answer);
    const runs = () => portal.db('runs').orderBy('id');
    const statuses = async () => countBy(await runs(), 'status');

    await replica.begin();
    await eventually(async () => (await statuses()).succeeded === QUICK);
    const { runner } = replica;
    await eventually(
      async () => runner.jobs.size === (await statuses()).running,
    );
    await runner.wake();
    await eventually(() => source.now === runner.slots.inUse);
    return { portal, replica, release, source, runs, statuses };
  }

  it('claims ahead, yet runs each once and maxParallel at a time', async () => {
    const { portal, replica, release, source, statuses } = await startHerd();
    expect((await statuses()).running).toBeGreaterThan(5);

    release();
    await replica.runner.idle();
    expect(await statuses()).toEqual({ succeeded: COUNT });
    expect(source.most).toBe(2);
    expect(source.asked).toHaveLength(COUNT);

    const stored = await portal
      .db('snapshots')
      .join('blobs', 'blobs.id', 'snapshots.blob_id')
      .join('blob_chunks', 'blobs.id', 'blob_chunks.blob_id');
    expect(stored).toHaveLength(COUNT);
    for (const { fingerprint, data, hash } of stored) {
      expect(String(data)).toBe(String(contentOf(fingerprint)));
      expect(hash).toBe(createHash('sha256').update(data).digest('hex'));
    }
    expect(await portal.db('blobs')).toHaveLength(30);
  });

  it("keeps to a source's own maxParallel", async () => {
    const { statuses, source } = await startHerd({
      sources: { files: { ...FILES, maxParallel: 1 } },
    });
    expect((await statuses()).running).toBe(1);
    expect(source.most).toBe(1);
  });

  it('hands back what has waited two seconds behind slow runs, at no attempt', async () => {
    const { portal, replica, release, runs, statuses } = await startHerd();
    portal.pass('2s');
    await replica.runner.tick();
    await eventually(async () => (await statuses()).running === 2);

    release();
    await replica.runner.idle();
    expect(await statuses()).toEqual({ succeeded: COUNT });
    expect(countBy(await runs(), 'attempt')).toEqual({ 1: COUNT });
  });

  it('hands back its runs once the database has returned', async () => {
    const { portal, replica, release, runs, statuses } = await startHerd();
    const outage = jest
      .spyOn(portal.db.client, 'acquireConnection')
      .mockRejectedValue(new Error('The database is down'));
    const finish = jest.spyOn(replica.runner.queries, 'finish');
    portal.pass('2s');
    await replica.runner.tick();
    await eventually(() => finish.mock.results.length > 0);
    await Promise.allSettled(finish.mock.results.map(({ value }) => value));
    outage.mockRestore();
    release();
    await replica.runner.idle();
    expect(await statuses()).toEqual({ succeeded: COUNT });
    expect(countBy(await runs(), 'attempt')).toEqual({ 1: COUNT });
  });

  it('follows a cancel, a pause and an edit of runs that it hands back', async () => {
    const { portal, replica, release, source, runs } = await startHerd();
    const held = await portal
      .db('runs')
      .join('dashboards', 'dashboards.id', 'runs.dashboard_id')
      .where('runs.status', 'running')
      .whereNotIn('entity_ref', source.asked)
      .select('runs.id', 'entity_ref as ref');
    const [cancelled, paused, edited] = held;
    const declare = ({ ref }, keys) =>
      portal.declare(ref.split('/')[1], { schedule: { every: '1h' }, ...keys });
    await replica.api.cancel(cancelled);
    declare(paused, { state: 'paused' });
    declare(edited, sql('select 99'));
    await replica.syncCatalog();
    portal.pass('2s');
    await replica.runner.tick();
    release();
    await replica.runner.idle();
    const after = keyBy(await runs(), 'id');
    expect(
      [cancelled, paused, edited].map(({ id }) => after[id]),
    ).toMatchObject([
      { status: 'cancelled' },
      { status: 'cancelled' },
      { status: 'succeeded', version: 2 },
    ]);
    expect(source.asked).toHaveLength(COUNT - 2);
  });

  it('counts the time of a run from when it gets its slot', async () => {
    const { portal, replica, release, runs } = await startHerd();
    portal.pass('1s');
    release();
    await replica.runner.idle();
    const times = (await runs()).map(run => run.finished_at - run.started_at);
    expect(countBy(times)).toEqual({ 0: COUNT - 2, 1000: 2 });
  });

  it('uses an attempt at a shutdown only of the runs that had begun', async () => {
    const { replica, runs, statuses } = await startHerd();
    await replica.stop();
    expect(await statuses()).toEqual({
      succeeded: QUICK,
      queued: COUNT - QUICK,
    });
    expect(countBy(await runs(), 'attempt')).toEqual({ 1: COUNT - 2, 2: 2 });
  });

  it('neither starts nor publishes a run once it has been given up for dead', async () => {
    const { portal, replica, release, source, runs } = await startHerd();
    const held = (await runs()).filter(run => run.status === 'running');
    const other = await portal.start();
    portal.pass('30s');
    await other.sweep();
    release();
    await replica.runner.idle();

    const ids = held.map(run => run.id);
    const after = await runs().whereIn('id', ids);
    expect(countBy(after, 'status')).toEqual({ failed: held.length });
    expect(await portal.db('snapshots').whereIn('run_id', ids)).toEqual([]);
    expect(source.asked).toHaveLength(COUNT - held.length + 2);
  });
});
