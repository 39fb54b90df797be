import { sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';

const HOURLY = { schedule: { every: '1h' } };

/** The words of the part that shows until a reload is overdue. */
const wordsOf = ({ text }) =>
  text
    .replace(/^.*<main>|<div class="expired">.*$/gs, '')
    .replace(/(<[^>]*>|\s)+/g, ' ')
    .trim();

describePortal('the page for readers', createPortal => {
  async function start() {
    const portal = await createPortal();
    portal.declare('secret-ledger', HOURLY);
    portal.declare('arr', HOURLY, { dependsOn: ['secret-ledger'] });
    portal.entities.get('arr').metadata.title = 'ARR <b>';
    const replica = await portal.start();
    await replica.settle();
    const { id, key, url } = await replica.api.key('arr', 'status');
    const open = (secret = key) =>
      replica.api.with('').send('get', `/status/${secret}?embed=1`);
    return { ...replica, portal, id, key, url, open };
  }

  it('tells the verdict of the moment, also when nothing has run', async () => {
    const { key, open, portal, url } = await start();
    expect(url).toBe(
      `https://portal.example.com/api/data-refresh/status/${key}`,
    );
    portal.pass('5m');
    const page = await open();
    expect(page.headers).toMatchObject({
      refresh: '60',
      'cache-control': 'no-store',
    });
    expect(wordsOf(page)).toMatch(
      /^ARR &lt;b&gt; Up to date These numbers are up to date\..* Data 5 minutes old, refreshed \d+-01-04 08:00 UTC Next refresh Expected \d+-01-04 09:00 UTC Team finance As of \d+-01-04 08:05 UTC/,
    );

    portal.pass('5h');
    expect(wordsOf(await open())).toMatch(
      /Stale .* Status since \d+-01-04 10:00 UTC Data 5 hours old.* Next refresh Due since/,
    );
  });

  it('shows the notes for readers of an upstream incident until it ends, and nothing else of it', async () => {
    const { api, live, open, portal, syncCatalog } = await start();
    portal.declare('secret-ledger', {
      ...HOURLY,
      ...sql('select hidden_column'),
      alerts: { after: 1 },
    });
    await syncCatalog();
    await live('1h', '1h');
    const [{ id }] = await api.incidents('secret-ledger');
    const note = body => api.ok('post', `/incidents/${id}/notes`, body);
    await note({ text: 'Between ourselves' });
    await note({ text: 'Back by <i>noon</i>', forReaders: true });

    const page = await open();
    expect(wordsOf(page)).toMatch(/Upstream problem .* Back by &lt;i&gt;noon/);
    expect(page.text).not.toMatch(/secret-ledger|hidden_column|ourselves/);

    portal.declare('secret-ledger', HOURLY);
    await syncCatalog();
    await live('2h', '1h');
    expect(wordsOf(await open())).toMatch(/Up to date (?!.*noon)/);
  });

  it('gives no verdict, and goes on reloading, when it cannot give a true one', async () => {
    const { api, id, key, open, portal, syncCatalog } = await start();
    const outcome = async (secret?) => {
      const page = await open(secret);
      expect(page.headers.refresh).toBe('60');
      expect(wordsOf(page)).toContain('Not available');
      return page.status;
    };
    expect(await outcome((await api.key('arr', 'badge')).key)).toBe(401);
    expect(
      (await api.with(`Bearer ${key}`).send('get', '/keyed/data/main')).status,
    ).toBe(401);

    const outage = jest
      .spyOn(portal.db.client, 'acquireConnection')
      .mockRejectedValue(new Error('The database is down'));
    expect(await outcome()).toBe(500);
    outage.mockRestore();

    const entity = portal.entities.get('arr');
    portal.entities.delete('arr');
    await syncCatalog();
    expect(await outcome()).toBe(404);

    portal.entities.set('arr', entity);
    await syncCatalog();
    await api.ok('delete', `${pathOf('arr')}/keys/${id}`);
    expect(await outcome()).toBe(401);
  });
});
