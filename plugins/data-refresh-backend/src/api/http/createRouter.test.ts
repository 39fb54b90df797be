import request from 'supertest';
import { BROKEN, sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal, FILES } from '../../__testUtils__/TestPortal';
import { iso } from '../../__testUtils__/times';

const every = interval => ({ schedule: { every: interval } });

describePortal('the HTTP API', createPortal => {
  /** One dashboard of every verdict, at 08:30. */
  async function startCompany() {
    const portal = await createPortal();
    const sales = { owner: 'sales', metadata: { title: '100% Éclair sales' } };
    portal.declare('healthy', { ...every('1h'), source: 'lake' }, sales);
    portal.declare('stale', every('10m'));
    portal.declare('failed-once', BROKEN);
    portal.declare('failed-twice', { ...every('2h'), ...BROKEN });
    portal.declare('paused-failing', { ...BROKEN, state: 'paused' });
    portal.declare('paused', { ...every('1m'), state: 'paused' });
    portal.declare('archived', { state: 'archived' });
    portal.declare('invalid', { state: 'on' });
    portal.declare('manual');
    portal.declare('waiting', { schedule: { times: '23:00' } });
    const replica = await portal.start({
      sources: { files: FILES, lake: FILES },
    });
    await replica.work();
    for (const name of ['failed-once', 'paused-failing', 'failed-twice']) {
      portal.pass('1m');
      await replica.run(name);
    }
    portal.setTime('01-04 08:30');
    return { ...replica, portal };
  }

  it('sums up, with the three most urgent in the band', async () => {
    const { api } = await startCompany();
    expect(await api.summary()).toMatchObject({
      now: iso('01-04 08:30'),
      total: 10,
      counts: {
        invalid: 1,
        failing: 3,
        archived: 1,
        paused: 1,
        not_scheduled: 1,
        awaiting_first_run: 1,
        stale: 1,
        up_to_date: 1,
      },
      inProgress: 0,
      attention: {
        total: 4,
        items: [
          { name: 'failed-twice' },
          { name: 'failed-once' },
          { name: 'invalid' },
        ],
      },
      nextRunAt: iso('01-04 08:08'),
    });
  });

  it('sorts, filters and pages dashboards', async () => {
    const { api, gate } = await startCompany();
    const expected = {
      'limit=5': 'failed-twice failed-once invalid stale paused-failing',
      'sort=nextRun&limit=4': 'failed-twice stale healthy waiting',
      'sort=lastRun&limit=3': 'failed-twice paused-failing failed-once',
      'sort=name&limit=2': 'healthy archived',
      'verdict=stale,invalid': 'invalid stale',
      'verdict=paused&verdict=archived&search=': 'archived paused',
      'owner=Sales': 'healthy',
      'source=lake': 'healthy',
      'owner=sales&mine=true': '',
      'needsAttention=true&search=ONCE fail': 'failed-once',
      'search=%C3%A9clair': 'healthy',
      'search=%25': 'healthy',
      'search=_': '',
    };
    for (const [query, names] of Object.entries(expected)) {
      expect([query, (await api.names(query)).join(' ')]).toEqual([
        query,
        names,
      ]);
    }
    expect(await api.as('sales').names('mine=true')).toEqual(['healthy']);
    expect(await api.ok('get', '/facets')).toEqual({
      owners: ['group:default/finance', 'group:default/sales'],
      sources: ['files', 'lake'],
      types: ['dashboard'],
      projects: [],
      tags: [],
    });

    gate.hold();
    await api.runNow('manual');
    expect(await api.names('inProgress=true')).toEqual(['manual']);
  });

  it.each([
    ['/dashboards?sort=problems', 10],
    ['/runs?status=succeeded,failed', 6],
  ])('pages through %s', async (url, total) => {
    const { api } = await startCompany();
    const items = [];
    for (let cursor = ''; cursor !== undefined;) {
      const page = await api.ok('get', `${url}&limit=2&cursor=${cursor}`);
      items.push(...page.items);
      cursor = page.pageInfo.nextCursor;
    }
    expect(items).toHaveLength(total);
    expect(items).toEqual((await api.ok('get', url)).items);
  });

  it("narrows to an entity's dashboards, and names links that lead nowhere", async () => {
    const { api, portal } = await startCompany();
    portal.entities.set('shop', {
      kind: 'System',
      metadata: {
        name: 'shop',
        annotations: { 'data-refresh/dashboards': 'Healthy,\n gone, a:,' },
      },
      relations: [
        { type: 'hasPart', targetRef: 'resource:default/stale' },
        { type: 'dependsOn', targetRef: 'resource:default/manual' },
        { type: 'ownerOf', targetRef: 'resource:default/paused' },
        { type: 'dependsOn', targetRef: 'resource:default/a-database' },
        { type: 'dependencyOf', targetRef: 'resource:default/invalid' },
      ],
    });
    const entity = 'entity=system:default/shop';

    expect((await api.names(entity)).sort().join(' ')).toBe(
      'healthy manual paused stale',
    );
    expect(await api.summary(entity)).toMatchObject({
      total: 4,
      attention: { total: 1 },
      unresolvedLinks: ['resource:default/gone', 'a:'],
    });
    expect((await api.ok('get', `/runs?${entity}`)).items).toHaveLength(2);
    expect(await api.names('entity=resource:default/stale')).toEqual(['stale']);
  });

  it('names the cause of a bad request', async () => {
    const { api } = await startCompany();
    const data = `${pathOf('stale')}/data`;
    const refusals = [
      ['/dashboards?verdict=green', 400, 'verdict'],
      ['/dashboards?srot=name', 400, 'srot'],
      ['/dashboards?limit=501', 400, 'limit'],
      ['/dashboards?search=%00', 400, 'NUL'],
      ['/dashboards?owner[a]=b&sort[x]=y', 400, 'sort'],
      ['/runs?cursor=abc', 400, 'cursor'],
      ['/summary?entity=a:', 400, 'not an entity ref'],
      ['/summary?entity=system:none', 404, 'system:default/none'],
      ['/runs/99999999999999999999', 404, 'no run'],
      [pathOf('none'), 404, 'no dashboard'],
      [`${data}/mian`, 404, 'Did you mean "main"?'],
      [`${data}/main?run=x`, 404, 'no run x'],
      [`${data}/main?format=parquet&limit=1`, 400, 'json and csv only'],
      [`${pathOf('manual')}/data/main`, 404, 'no data yet'],
    ];
    for (const [url, status, message] of refusals) {
      const reply = await api.send('get', url);
      expect([url, reply.status, reply.body.error?.message]).toEqual([
        url,
        status,
        expect.stringContaining(message),
      ]);
    }
  });

  it('serves data as JSON, CSV and Parquet, with the verdict of the moment', async () => {
    const portal = await createPortal();
    portal.declare('arr', {
      ...every('1h'),
      ...sql('select range::int as n from range(5)'),
    });
    const { api, run, server } = await portal.start();
    const { id, bytes } = await run('arr');
    const url = `${pathOf('arr')}/data/main`;

    expect(await api.data('arr', 'limit=2&offset=1')).toEqual({
      columns: [{ name: 'n', type: expect.stringMatching(/int/i) }],
      rows: [{ n: 1 }, { n: 2 }],
      totalRows: 5,
      runId: id,
      refreshedAt: iso('01-04 08:00'),
    });
    const csv = await api.send('get', `${url}?format=csv`);
    expect(csv.text.trim().split(/\s+/)).toEqual([...'n01234']);
    expect(csv.headers).toMatchObject({
      'content-disposition': 'attachment; filename="arr-main.csv"',
      'x-data-refresh-verdict': 'up_to_date',
    });
    const parquet = await request(server)
      .get(`/api/data-refresh${url}?format=parquet`)
      .set('Authorization', api.authorization)
      .responseType('blob');
    expect(parquet.body).toHaveLength(bytes);
    expect(parquet.body.subarray(-4).toString()).toBe('PAR1');

    portal.pass('2h');
    const headers = { 'If-None-Match': csv.headers.etag };
    const unchanged = await api.send('get', `${url}?format=csv`, { headers });
    expect(unchanged.status).toBe(304);
    expect(unchanged.headers['x-data-refresh-verdict']).toBe('stale');
    expect((await api.send('get', url, { headers })).status).toBe(200);
    await run('arr');
    expect(
      (await api.send('get', `${url}?format=csv`, { headers })).status,
    ).toBe(200);
  });
});
