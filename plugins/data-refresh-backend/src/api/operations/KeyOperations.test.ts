import { inspect } from 'node:util';
import { sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { ALLOWED, describePortal, FILES } from '../../__testUtils__/TestPortal';

const KEYS = `${pathOf('arr')}/keys`;

describePortal('a key', createPortal => {
  async function start() {
    const portal = await createPortal();
    portal.declare('arr', { schedule: { every: '1h' }, operators: 'support' });
    const sources = {
      files: FILES,
      portal: { type: 'self', allowedLocations: ALLOWED },
    };
    const replica = await portal.start({ sources });
    await replica.work();
    const { api } = replica;
    return {
      ...replica,
      portal,
      make: purpose => api.ok('post', KEYS, { purpose }),
      read: (key, query = '') =>
        api.with(`Bearer ${key}`).send('get', `/keyed/data/main${query}`),
      badge: key => api.with('').send('get', `/badge/${key}.svg?t=1`),
    };
  }

  it('reads one dashboard until it is revoked, and is shown once and stored hashed', async () => {
    const { api, make, portal, read } = await start();
    expect(
      (
        await api
          .as('support')
          .send('post', KEYS, { body: { purpose: 'data' } })
      ).status,
    ).toBe(403);
    const { id, key, url } = await make('data');
    expect(url).toBe(
      'https://portal.example.com/api/data-refresh/keyed/data/main',
    );
    expect((await read(key)).body.rows).toEqual([{ n: 1 }]);

    const listed = await api.ok('get', KEYS);
    expect(listed.items).toMatchObject([
      { id, hint: key.slice(-4), lastUsedAt: expect.any(String) },
    ]);
    expect(
      inspect(
        [
          listed,
          portal.audits,
          await portal.db('keys'),
          await portal.db('activity'),
        ],
        { depth: null },
      ),
    ).not.toContain(key);
    await api.ok('delete', `${KEYS}/${id}`);
    expect((await read(key)).status).toBe(401);
  });

  it('serves part of a file, as DuckDB asks for it', async () => {
    const { api, make } = await start();
    const { key } = await make('data');
    const headers = { Range: 'bytes=-4' };
    const part = await api
      .with(`Bearer ${key}`)
      .send('get', '/keyed/data/main?format=parquet', { headers });
    expect([part.status, part.headers['content-length']]).toEqual([206, '4']);
  });

  it('for a badge shows the verdict of the moment, and reads no data', async () => {
    const { badge, make, portal, read } = await start();
    const { key, url } = await make('badge');
    expect(url).toContain(`/badge/${key}.svg`);
    expect(String((await badge(key)).body)).toContain(
      'Status: up to date, data under a minute old',
    );
    portal.pass('5h');
    expect(String((await badge(key)).body)).toContain(
      'Status: stale, data 5 hours old',
    );
    expect((await read(key)).status).toBe(401);
    expect((await badge((await make('data')).key)).status).toBe(401);
  });

  it('gives no more than its maker has, and goes when the ref passes to another file', async () => {
    const { api, make, portal, read, run, syncCatalog } = await start();
    const { key } = await make('data');
    portal.declare('arr', {
      source: 'portal',
      ...sql('select name from entities'),
    });
    await syncCatalog();
    await run('arr');
    expect((await read(key)).status).toBe(403);
    expect(
      (await api.send('post', KEYS, { body: { purpose: 'data' } })).status,
    ).toBe(403);

    portal.declare(
      'arr',
      {},
      { location: 'url:https://git.example.com/acme/analytics/b.yaml' },
    );
    await syncCatalog();
    expect((await read(key)).status).toBe(401);
  });
});
