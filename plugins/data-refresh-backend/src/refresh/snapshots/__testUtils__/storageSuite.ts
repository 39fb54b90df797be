/* eslint-disable jest/no-export -- it runs on a mock and on a real server */
import { Readable } from 'node:stream';
import knexFactory from 'knex';
import { sql } from '../../../__testUtils__/entities';
import { TestBucket } from '../../../__testUtils__/s3';
import { pathOf } from '../../../__testUtils__/TestClient';
import { describePortal, TestPortal } from '../../../__testUtils__/TestPortal';

const CONFIG = { admins: 'platform', keep: { snapshots: 1, days: 1 } };
const value = n => sql(`select ${n} as n`);

/** A new replica, which has no file in its cache. */
async function start(portal, blobStore, config = CONFIG) {
  portal.blobStore = blobStore;
  const replica = await portal.start(config);
  const { api } = replica;
  return {
    ...replica,
    async refresh(definition, name = 'arr') {
      portal.declare(name, definition);
      await replica.syncCatalog();
      return replica.run(name);
    },
    /** The rows, or why there are none. */
    async read(name = 'arr') {
      const { body } = await api.send('get', `${pathOf(name)}/data/main`);
      return body.rows ?? body.error.message;
    },
    async examine() {
      const { findings } = await api.as('platform').ok('get', '/doctor');
      return findings.find(({ subject }) => subject === 'object storage');
    },
  };
}

/** What holds wherever snapshots are kept. */
function testAnyStore(open) {
  it('stores a large file once, and any replica serves it whole', async () => {
    const { portal, store, countFiles } = await open();
    const { refresh } = await start(portal, store);
    const large = 'select md5(range::text) as n from range(200000)';
    const datasets = ['main', 'copy'].map(name => ({ name, sql: large }));
    const { bytes } = await refresh({ datasets });
    await refresh({ datasets });
    expect(bytes / 2).toBeGreaterThan(2 * 2 ** 20);
    expect(await countFiles()).toBe(1);

    const { api } = await start(portal, store);
    expect(await api.data('arr', 'offset=199999')).toMatchObject({
      totalRows: 200000,
      rows: [{ n: expect.stringMatching(/^[0-9a-f]{32}$/) }],
    });
  });

  it('serves no damaged snapshot, and a new run replaces it', async () => {
    const { portal, store, damage } = await open();
    const { refresh, read } = await start(portal, store);
    await refresh(value(1));
    await damage();
    expect(await read()).toMatch(/damaged/);

    await refresh(value(1));
    expect(await read()).toEqual([{ n: 1 }]);
  });

  it('collects the files of expired snapshots, and no others', async () => {
    const { portal, store, countFiles } = await open();
    const { collect, refresh, read } = await start(portal, store);
    await refresh(value(1), 'twin');
    for (const n of [1, 2, 3]) {
      await refresh(value(n));
    }
    // A run may be about to publish a file that was used so recently.
    await collect();
    expect(await countFiles()).toBe(3);

    portal.pass('2h');
    await collect();
    expect(await countFiles()).toBe(2);
    expect(await portal.db('blobs')).toHaveLength(2);
    expect([await read('twin'), await read()]).toEqual([
      [{ n: 1 }],
      [{ n: 3 }],
    ]);
  });
}

export function describeDatabaseStorage() {
  describePortal('snapshots in the database', createPortal =>
    testAnyStore(async () => {
      const portal = await createPortal();
      const chunks = () => portal.db('blob_chunks');
      return {
        portal,
        countFiles: async () => (await chunks().distinct('blob_id')).length,
        damage: () => chunks().update({ data: Buffer.from('damaged') }),
      };
    }),
  );
}

export function describeBucketStorage(getEndpoint) {
  describePortal('snapshots in a bucket', createPortal => {
    async function open() {
      const bucket = await TestBucket.create(getEndpoint());
      return {
        portal: await createPortal(),
        bucket,
        store: await bucket.store(),
        countFiles: async () => (await bucket.keys()).length,
        damage: async () => bucket.write((await bucket.keys())[0], 'damaged'),
      };
    }

    testAnyStore(open);

    it('loses nothing when it is turned on, off and on again', async () => {
      const { portal, store, countFiles } = await open();
      const before = await start(portal, undefined);
      await before.refresh(value(1), 'old');
      await before.refresh(value(1));
      expect(await before.examine()).toBeUndefined();

      const on = await start(portal, store);
      expect(await on.read('old')).toEqual([{ n: 1 }]);
      expect(await on.refresh(value(1))).toMatchObject({ noChange: true });
      await on.refresh(value(2));
      expect(await countFiles()).toBe(2);
      expect(await portal.db('blob_chunks')).toHaveLength(1);
      expect(await on.examine()).toMatchObject({ state: 'ok' });

      const off = await start(portal, undefined);
      portal.pass('2h');
      await off.collect();
      expect(await off.read()).toMatch(/turned off.*dataRefresh\.storage/);
      expect(await off.examine()).toMatchObject({ state: 'fault' });
      await off.refresh(value(2), 'new');
      expect(await off.read('new')).toEqual([{ n: 2 }]);

      const again = await start(portal, store);
      await again.collect();
      expect(await again.read()).toEqual([{ n: 2 }]);
      expect(await countFiles()).toBe(1);
    });

    it('fails a run while the bucket is down, keeps the verdicts readable, and recovers', async () => {
      const { portal, bucket, store, countFiles } = await open();
      const up = await start(portal, store);
      await up.refresh(value(0));
      await up.refresh(value(1));

      const endpoint = 'http://127.0.0.1:1';
      const down = await start(portal, await bucket.store({ endpoint }));
      expect((await down.refresh(value(1))).failure).toMatchObject({
        class: 'internal_error',
        detail: expect.stringMatching(/object storage.*could not be written/),
      });
      expect(await down.api.dashboard('arr')).toMatchObject({
        verdict: 'failing',
      });
      const { status, body } = await down.api.send(
        'get',
        `${pathOf('arr')}/data/main`,
      );
      expect(status).toBe(503);
      expect(body.error.message).toMatch(/could not be read/);
      expect(JSON.stringify(body)).not.toContain('127.0.0.1');
      expect(await down.examine()).toMatchObject({
        state: 'fault',
        message: expect.stringContaining('ECONNREFUSED'),
      });
      portal.pass('2h');
      await down.collect();

      expect(await up.read()).toEqual([{ n: 1 }]);
      await up.collect();
      expect(await countFiles()).toBe(1);
    });

    it('publishes nothing that reads back differently, and collects it', async () => {
      const { portal, store, countFiles } = await open();
      jest.spyOn(store, 'get').mockResolvedValue(Readable.from(['other']));
      const { collect, refresh } = await start(portal, store);
      expect(await refresh(value(1))).toMatchObject({ status: 'failed' });
      expect(await countFiles()).toBe(1);

      portal.pass('2h');
      await collect();
      expect(await countFiles()).toBe(0);
    });

    it('says when a file is gone, and the same data restores it', async () => {
      const { portal, bucket, store } = await open();
      const { examine, read, refresh } = await start(portal, store);
      await refresh(value(1), 'twin');
      await bucket.delete((await bucket.keys())[0]);
      expect(await read('twin')).toMatch(/missing from object storage/);
      expect((await examine()).message).toMatch(/newest snapshot is missing/);

      await refresh(value(1));
      expect(await read('twin')).toEqual([{ n: 1 }]);
    });

    it("leaves alone another portal's files, even with the same prefix and data", async () => {
      const { portal, bucket, store } = await open();
      const db = knexFactory({
        client: 'better-sqlite3',
        connection: ':memory:',
        useNullAsDefault: true,
      });
      const other = new TestPortal(db, portal.engine);
      try {
        const theirs = await start(other, store);
        await theirs.refresh(value(1));
        await bucket.write('data-refresh/notes.txt', 'text');

        const ours = await start(portal, store);
        await ours.refresh(value(1));
        await ours.refresh(value(2));
        portal.pass('2h');
        await ours.collect();

        expect(await bucket.keys()).toHaveLength(3);
        expect(await theirs.read()).toEqual([{ n: 1 }]);
      } finally {
        await other.close();
      }
    });

    it('does not start with a bucket that no module reads', async () => {
      const { portal, bucket } = await open();
      await expect(portal.start(bucket.config().dataRefresh)).rejects.toThrow(
        /No module.*dataRefresh\.storage\.s3/,
      );
    });
  });
}
