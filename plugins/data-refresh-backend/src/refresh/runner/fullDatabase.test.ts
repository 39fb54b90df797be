import { sql } from '../../__testUtils__/entities';
import { postgresMajor } from '../../__testUtils__/postgres';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';
import { isPostgres } from '../../platform/database/clauses';

const HOURLY = { schedule: { every: '1h' } };
const MB = 2 ** 20;

/** About a megabyte for each 32,000 rows. */
const hashes = rows => `select md5(range::text) as n from range(${rows})`;

/** Changes a setting for all connections, as a server's administrator would. */
async function configure(db, setting) {
  const [{ name }] = await db.select(db.raw('current_database() as name'));
  await db.raw(`begin read write; alter database ?? set ${setting}; commit`, [
    name,
  ]);
  await db.destroy();
  db.initialize();
}

async function leaveRoom(db, bytes) {
  if (isPostgres(db)) {
    // A test cannot fill the server's disk, so this gives the error of one that is full.
    await db.raw(`
      create or replace function refuse() returns trigger language plpgsql as $$ begin
        if (select sum(length(data)) from blob_chunks) > ${bytes} then
          raise disk_full using message = 'could not extend file "base/16384/16620": No space left on device';
        end if;
        return new;
      end $$;
      create or replace trigger refuse after insert on blob_chunks for each row execute function refuse()`);
    return;
  }
  await db.raw('vacuum');
  const [{ page_count: pages }] = await db.raw('pragma page_count');
  await db.raw(`pragma max_page_count = ${pages + bytes / 4096}`);
}

const FAULTS = {
  'read-only': (db, on) =>
    isPostgres(db)
      ? configure(db, `default_transaction_read_only = ${on}`)
      : db.raw(`pragma query_only = ${on}`),
  async full(db, on) {
    if (!isPostgres(db)) {
      await leaveRoom(db, on ? 0 : 100 * MB);
      return;
    }
    // The function with which the plugin writes a temporary file.
    await db.raw(`create or replace function public.repeat(text, int) returns text language plpgsql as $$ begin
      raise disk_full using message = 'could not write to file "base/pgsql_tmp/pgsql_tmp1.0": No space left on device';
    end $$`);
    await configure(
      db,
      `search_path = ${on ? 'public, pg_catalog' : 'public'}`,
    );
  },
};

describePortal('a database that cannot take a write', createPortal => {
  it('drops all of a result that is too large at once, names the disk, and runs the rest', async () => {
    const portal = await createPortal();
    portal.declare('small', { ...HOURLY, ...sql('select uuid() as n') });
    portal.declare('large');
    const { api, run, syncCatalog, work } = await portal.start();
    await work();
    await run('large');
    const stored = () =>
      portal.db('blob_chunks').orderBy('blob_id').pluck('blob_id');
    const before = await stored();

    portal.declare('large', {
      datasets: [
        { name: 'main', sql: 'select 1 as n' },
        { name: 'fits', sql: hashes(1000) },
        { name: 'huge', sql: hashes(200_000) },
      ],
    });
    await syncCatalog();
    await leaveRoom(portal.db, 2 * MB);
    expect((await run('large')).failure).toEqual({
      class: 'disk_full',
      reason: `The portal's disk has no room for the data from source "files".`,
      detail: expect.stringContaining("the plugin's database"),
    });
    expect(await stored()).toEqual(before);
    expect(await portal.db('blobs')).toHaveLength(before.length);
    expect((await api.data('large')).rows).toEqual([{ n: 1 }]);
    expect((await api.send('get', '/health')).status).toBe(200);
    expect((await run('small')).status).toBe('succeeded');

    await leaveRoom(portal.db, 100 * MB);
    expect(await run('large')).toMatchObject({
      status: 'succeeded',
      rows: 201_001,
    });
  });

  it.each(Object.keys(FAULTS))(
    'answers every read while it is %s, and is unhealthy until that ends',
    async fault => {
      const portal = await createPortal();
      portal.declare('arr', HOURLY);
      const { api, run, sweep } = await portal.start({ admins: 'finance' });
      const [first, second] = [await run('arr'), await run('arr')];
      const data = await api.key('arr', 'data');
      const badge = await api.key('arr', 'badge');
      await sweep();
      const health = async () => (await api.send('get', '/health')).status;
      const finding = async () =>
        (await api.ok('get', '/doctor')).findings.find(
          ({ subject }) => subject === 'database',
        ).state;

      await FAULTS[fault](portal.db, true);
      expect([await health(), await finding()]).toEqual([503, 'fault']);
      const path = pathOf('arr');
      for (const url of [
        ...'summary facets dashboards timeline activity plans runs sources runners'
          .split(' ')
          .map(each => `/${each}`),
        ...'incidents checks checks/proposals diagnosis keys runs'
          .split(' ')
          .map(each => `${path}/${each}`),
        ...['json', 'csv', 'parquet'].map(
          format => `${path}/data/main?format=${format}`,
        ),
        path,
        `${path}/compare/main?from=${first.id}&to=${second.id}`,
        `/runs/${first.id}`,
        `/badge/${badge.key}.svg`,
      ]) {
        expect([url, (await api.send('get', url)).status]).toEqual([url, 200]);
      }
      const byKey = await api
        .with(`Bearer ${data.key}`)
        .ok('get', '/keyed/data/main');
      expect(byKey.rows).toEqual([{ n: 1 }]);

      await FAULTS[fault](portal.db, false);
      expect(await health()).toBe(200);
      expect(await finding()).not.toBe('fault');
    },
  );

  it('publishes a run that ends while it is read-only, once it no longer is', async () => {
    const portal = await createPortal();
    portal.declare('arr', HOURLY);
    const { api, runner, work } = await portal.start();
    const { queries } = runner;
    const { finish } = queries;
    jest.spyOn(queries, 'finish').mockImplementationOnce(async ended => {
      await FAULTS['read-only'](portal.db, true);
      await finish(ended).finally(() => FAULTS['read-only'](portal.db, false));
    });
    await work();
    expect(await api.runs('arr')).toMatchObject([
      { status: 'succeeded', hasSnapshot: true },
    ]);
  });
});

describePortal(
  'a server that forbids temporary files',
  createPortal => {
    it('is not taken to be full', async () => {
      const portal = await createPortal();
      portal.declare('large', sql(hashes(200_000)));
      const { api, run, sweep } = await portal.start();
      await configure(portal.db, 'temp_file_limit = 0');
      await sweep();
      expect((await run('large')).status).toBe('succeeded');
      expect((await api.send('get', '/health')).status).toBe(200);
    });
  },
  `POSTGRES_${postgresMajor ?? 18}`,
);
