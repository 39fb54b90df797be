import { parse } from 'yaml';
import { sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';
import { requireData } from '../access/authorize';

jest.mock('../access/authorize', () => {
  const actual = jest.requireActual('../access/authorize');
  return { ...actual, requireData: jest.fn(actual.requireData) };
});

const PHONES = `from (values (1, '+351 912 345 678', 7::hugeint), (2, 'none', 9), (3, '+44 20, ext 1', 8)) as t(id, "+phone", calls)`;

describePortal('a dataset', createPortal => {
  async function start(...definitions) {
    const portal = await createPortal();
    const { api, run, syncCatalog } = await portal.start();
    const declare = async definition => {
      portal.declare('arr', definition);
      await syncCatalog();
    };
    const runs = [];
    for (const definition of definitions) {
      await declare(definition);
      runs.push(await run('arr'));
    }
    return { portal, api, run, runs, declare };
  }
  const datasets = queries => ({
    datasets: Object.entries(queries).map(([name, text]) => ({
      name,
      sql: text,
    })),
  });

  it('is served with its own verdict while the next run is published', async () => {
    const { api, portal, run } = await start({
      ...sql('select 1 as n'),
      schedule: { every: '1h' },
    });
    portal.pass('3h');
    let published;
    jest.mocked(requireData).mockImplementationOnce(async (...args) => {
      const found = await requireData(...args);
      published = await run('arr');
      return found;
    });
    const { headers, body } = await api.send(
      'get',
      `${pathOf('arr')}/data/main`,
    );
    expect([body.runId, headers['x-data-refresh-verdict']]).toEqual([
      published.id,
      'up_to_date',
    ]);
  });

  it('is sorted, filtered and searched in every format, by key too', async () => {
    const { api } = await start(sql(PHONES));
    const keyed = api.with(`Bearer ${(await api.key('arr', 'data')).key}`);
    const get = (query, headers?) =>
      keyed.send('get', `/keyed/data/main?${query}`, { headers });
    const chosen = 'sort=ID:desc&filter=calls:lt:9&search=%2B';

    const page = await get(`${chosen}&limit=1`);
    expect(page.body).toMatchObject({ totalRows: 2, rows: [{ id: 3 }] });
    const cached = { 'If-None-Match': page.headers.etag };
    expect((await get(`${chosen}&limit=1`, cached)).status).toBe(304);
    expect((await get(`${chosen}4&limit=1`, cached)).status).toBe(200);

    expect((await get(`${chosen}&format=csv`)).text).toBe(
      `id,'+phone,calls\n3,"'+44 20, ext 1",8\n1,'+351 912 345 678,7\n`,
    );
    expect((await get(`${chosen}&format=csv&exact=true`)).text).toBe(
      `id,+phone,calls\n3,"+44 20, ext 1",8\n1,+351 912 345 678,7\n`,
    );
    expect((await get(`${chosen}&format=parquet`)).status).toBe(200);

    for (const [query, message] of [
      ['sort=cals', 'Did you mean "calls"?'],
      ['filter=calls', 'Expected column:operator:value'],
      ['filter=calls:gt:many', 'cannot be compared with "many"'],
    ]) {
      const { status, body } = await get(query);
      expect([status, body.error.message]).toEqual([
        400,
        expect.stringContaining(message),
      ]);
    }
  });

  it('has an address for a new key while its new name has no data', async () => {
    const { api, declare } = await start(sql('select 1'));
    await declare({ ...sql(''), ...datasets({ renamed: 'select 1' }) });
    expect((await api.key('arr', 'data')).url).toMatch(/\/keyed\/data\/main$/);
  });

  it('is compared when only one run has it, and the runs say which differ', async () => {
    const { api, runs } = await start(
      {
        ...sql(''),
        ...datasets({
          z: 'select 1',
          b: 'select 1 as n',
          old: 'select 5 as n',
        }),
      },
      {
        ...sql(''),
        ...datasets({
          z: 'select 1',
          b: 'select 2 as n',
          extra: 'from range(150)',
        }),
      },
    );
    const compare = (path, query = '') =>
      api.send(
        'get',
        `${pathOf('arr')}/compare${path}?from=${runs[0].id}&${query}`,
      );

    expect((await compare('')).body.datasets).toEqual([
      { name: 'z', change: 'same' },
      { name: 'b', change: 'changed' },
      { name: 'extra', change: 'added' },
      { name: 'old', change: 'removed' },
    ]);
    expect((await compare('/old')).body).toMatchObject({
      added: { total: 0 },
      removed: { total: 1, rows: [{ n: 5 }] },
    });
    expect((await compare('/extra', 'offset=149')).body.added).toEqual({
      total: 150,
      rows: [{ range: 149 }],
    });
    expect(
      (await compare('/extra', 'format=csv')).text.match(/^added,/gm),
    ).toHaveLength(150);
    expect((await compare('/nope')).status).toBe(404);
    const stranger = api.as('marketing');
    const url = `${pathOf('arr')}/compare?from=${runs[0].id}`;
    expect((await stranger.send('get', url)).status).toBe(403);
  });

  it('gets proposed checks that paste, and hold until its next week arrives', async () => {
    const weekly = sql(
      `select date '2027-01-04' - (2 + 7 * (range // 2))::int as week, range as orders,
        ['x', 'y'][1 + range % 2] as "a b", 'z' as "a-b", 'z' as "padded " from range(20)`,
    );
    const { portal, api, run, declare } = await start(weekly);
    const { yaml } = await api.ok('get', `${pathOf('arr')}/checks/proposals`);
    const { checks } = parse(yaml);
    expect(checks[0].grain).toEqual(['week', 'a b']);

    await declare({ ...weekly, checks });
    const failed = async () => {
      await run('arr');
      const results = await api.checks('arr');
      expect(results).toHaveLength(5);
      return results
        .filter(({ state }) => state !== 'passed')
        .map(({ kind }) => kind);
    };
    portal.pass('7d');
    expect(await failed()).toEqual([]);
    portal.pass('3d');
    expect(await failed()).toEqual(['freshness']);
  });
});
