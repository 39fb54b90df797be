import { BROKEN, sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';

const values = (...rows) => sql(`select unnest([${rows}]::int[]) as n`, ['n']);

describePortal('publishing', createPortal => {
  async function start(config?) {
    const portal = await createPortal();
    const replica = await portal.start(config);
    const refresh = async definition => {
      portal.declare('arr', definition);
      await replica.syncCatalog();
      return replica.run('arr');
    };
    const count = async table =>
      Number((await portal.db(table).count({ n: '*' }))[0].n);
    return { ...replica, portal, refresh, count };
  }

  it('compares each run with the previous good one', async () => {
    const { refresh } = await start();
    const steps = [
      [values(1, 1, 3), { noChange: null, rowDelta: null }],
      [values(3, 1, 1), { noChange: true, rowDelta: 0 }],
      [values(2, 2, 3), { noChange: false, rowDelta: 0 }],
      [BROKEN, { noChange: null, rowDelta: null, rows: null }],
      [values(2), { noChange: false, rowDelta: -2, warnings: [] }],
      [sql('select 2 as m'), { noChange: false, warnings: [] }],
      [
        sql("select '2' as m"),
        {
          noChange: false,
          warnings: [expect.stringMatching(/^main.m changed/)],
        },
      ],
      [values(), { rows: 0, warnings: [expect.stringContaining('is empty')] }],
      [values(), { noChange: true, warnings: [] }],
    ];
    for (const [definition, expected] of steps) {
      expect(await refresh(definition)).toMatchObject(expected);
    }
  });

  it('keeps serving the last good data when declared keys are missing', async () => {
    const { api, refresh } = await start();
    const good = await refresh(values(1));
    await refresh({
      datasets: [
        { name: 'main', sql: 'select 2 as n', keys: ['n'] },
        { name: 'other', sql: 'select 1 as "Total"', keys: ['total', 'day'] },
      ],
    });

    expect(await api.dashboard('arr')).toMatchObject({
      verdict: 'failing',
      reason: expect.stringContaining('other.total, other.day'),
      failure: { class: 'keys_missing' },
      served: { runId: good.id, datasets: ['main'], outdated: true },
    });
    expect((await api.data('arr')).rows).toEqual([{ n: 1 }]);
  });

  it('publishes no dataset of a run in which one fails', async () => {
    const { api, refresh } = await start();
    await refresh(values(1));
    const failed = await refresh({
      datasets: ['select 2 as n', 'select gone', 'select 3'].map((text, i) => ({
        name: ['main', 'second', 'third'][i],
        sql: text,
      })),
    });
    expect(failed.failure).toEqual({
      class: 'schema_drift',
      reason:
        'A table, column or file is missing from source "files", and the query of "second" needs it.',
      detail: expect.stringContaining('gone'),
    });
    expect((await api.data('arr')).rows).toEqual([{ n: 1 }]);
  });

  it('numbers each distinct query once, and re-reads nothing unasked', async () => {
    const { api, portal, refresh, syncCatalog, work } = await start();
    expect((await refresh(values(1))).version).toBe(1);
    expect((await refresh({ ...values(2), readers: 'sales' })).version).toBe(2);
    expect((await refresh(values(2))).version).toBe(2);

    portal.declare('arr', values(1));
    await syncCatalog();
    await work();
    expect(await api.dashboard('arr')).toMatchObject({
      version: 1,
      served: { version: 2, outdated: true },
      lastRun: { number: 3 },
    });
  });

  it('stores a file in chunks, once, and any replica serves it whole', async () => {
    const { count, portal, refresh } = await start();
    const large = sql('select md5(range::text) as n from range(200000)');
    const { bytes } = await refresh(large);
    await refresh(large);
    expect(await count('blobs')).toBe(1);
    expect(await count('blob_chunks')).toBe(Math.ceil(bytes / 2 ** 20));
    expect(bytes).toBeGreaterThan(2 * 2 ** 20);

    const { api } = await portal.start();
    expect(await api.data('arr', 'offset=199999')).toMatchObject({
      totalRows: 200000,
      rows: [{ n: expect.stringMatching(/^[0-9a-f]{32}$/) }],
    });
  });

  it('stores identical datasets of one run once', async () => {
    const { count, refresh } = await start();
    await refresh({
      datasets: ['main', 'copy'].map(name => ({ name, sql: 'select 1 as n' })),
    });
    expect([await count('snapshots'), await count('blobs')]).toEqual([2, 1]);
  });

  it('serves no damaged snapshot, and a new run replaces it', async () => {
    const { api, portal, refresh } = await start();
    await refresh(values(1));
    await portal.db('blob_chunks').update({ data: Buffer.from('damaged') });
    const url = `${pathOf('arr')}/data/main?format=csv`;
    expect((await api.send('get', url)).body.error.message).toMatch(/damaged/);

    await refresh(values(1));
    expect((await api.data('arr')).rows).toEqual([{ n: 1 }]);
  });

  it("keeps the latest snapshots and each day's last, then frees the rest", async () => {
    const keep = { snapshots: 2, days: 3 };
    const { api, collect, count, portal, refresh } = await start({ keep });
    const kept = async () =>
      (await api.runs('arr')).filter(r => r.hasSnapshot).map(r => r.number);
    const times = ['04 08:00', '04 09:00', '05 08:00', '05 09:00', '05 10:00'];
    for (const [n, time] of times.entries()) {
      portal.setTime(`01-${time}`);
      await refresh(values(n));
    }
    expect(await kept()).toEqual([2, 4, 5]);
    const [first, second] = await api.runs('arr');
    expect((await api.data('arr', `run=${second.id}`)).rows).toEqual([
      { n: 1 },
    ]);
    const url = `${pathOf('arr')}/data/main?run=${first.id}`;
    expect((await api.send('get', url)).status).toBe(404);

    portal.pass('400d');
    await collect();
    expect(await kept()).toEqual([4, 5]);
    expect([await count('blobs'), await count('blob_chunks')]).toEqual([2, 2]);
    expect((await api.data('arr')).rows).toEqual([{ n: 4 }]);
  });

  it('keeps 90 days of runs, the last 30, and the one being served', async () => {
    const { api, collect, portal, refresh, run } = await start();
    await refresh(values(1));
    await refresh(BROKEN);
    for (let n = 0; n < 33; n++) {
      await run('arr');
    }
    portal.pass('90d');
    await collect();
    expect(await api.runs('arr')).toHaveLength(35);

    portal.pass('1s');
    await collect();
    const numbers = (await api.runs('arr')).map(each => each.number);
    expect(numbers).toEqual([
      1,
      ...Array.from({ length: 30 }, (_, i) => i + 6),
    ]);
    expect((await api.data('arr')).rows).toEqual([{ n: 1 }]);
  });
});
