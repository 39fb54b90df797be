import { RealSuperset } from './__testUtils__/RealSuperset';
import { postgresUrl } from './__testUtils__/shared';
import { signIn } from './__testUtils__/signIn';

// `npm run test:interop` starts Superset and PostgreSQL.
jest.setTimeout(300_000);

describe('a real Superset', () => {
  const superset = new RealSuperset();
  const { hostname: host, port, pathname } = new URL(postgresUrl!);
  const place = {
    connection: { kind: 'postgres', host, port: Number(port) },
    database: pathname.slice(1),
    schema: 'information_schema',
  };
  const sql = 'select table_name from views';
  let session;
  let physical;
  let virtual;
  let sales;

  beforeAll(async () => {
    await superset.connect('Catalog', postgresUrl!);
    physical = await superset.addDataset(place.schema, 'tables');
    virtual = await superset.addDataset(place.schema, 'names', sql);
    sales = await superset.addDashboard('Sales', [virtual, physical]);
    await superset.addDashboard('Draft', [physical], { published: false });
    session = await signIn(superset.settings);
  });

  it('refuses a wrong password', async () => {
    await expect(
      signIn({ ...superset.settings, password: 'wrong' }),
    ).rejects.toMatchObject({ kind: 'unauthorized' });
  });

  it('gives its published dashboards, with their tables and queries', async () => {
    await superset.send('POST', `tag/3/${sales}/`, {
      properties: { tags: ['finance'] },
    });
    const { items, complete } = await session.discover();
    expect(complete).toBe(true);
    expect(items).toMatchObject([
      {
        title: 'Sales',
        tags: ['finance'],
        owners: ['portal@example.com', 'Data Refresh'],
        links: [
          {
            url:
              superset.settings.url +
              (await superset.read(`dashboard/${sales}`)).url,
          },
        ],
        readsTables: [{ ...place, name: 'tables' }],
        queries: [{ ...place, sql }],
        unknownReads: undefined,
      },
    ]);
  });

  it('shows a warning beside what people write, and changes nothing else', async () => {
    const [dashboard, dataset] = [`dashboard/${sales}`, `dataset/${physical}`];
    const read = () =>
      Promise.all([dashboard, dataset].map(path => superset.read(path)));
    const extra = {
      certification: { certified_by: 'Data' },
      warning_markdown: 'No refunds.',
    };
    await superset.send('PUT', dashboard, { css: 'a { color: red }' });
    await superset.send('PUT', dataset, { extra: JSON.stringify(extra) });
    const before = await read();

    const warnings = { [dashboard]: 'Late', [dataset]: 'Late' };
    await session.show(warnings);
    const warned = await read();
    expect(warned[0].css).toMatch(/^a { color: red }.*content: "Late"/s);
    expect(JSON.parse(warned[1].extra).warning_markdown).toBe(
      'Late\n\nNo refunds.',
    );
    expect((await superset.read(`dataset/${virtual}`)).extra).toBeNull();

    await session.show(warnings);
    const changedOn = all => all.map(each => each.changed_on);
    expect(changedOn(await read())).toEqual(changedOn(warned));

    await superset.send('PUT', dashboard, { css: `${warned[0].css}\nb {}` });
    await superset.send('PUT', dataset, {
      extra: warned[1].extra.replace('No refunds.', 'No tax.'),
    });
    await session.show();
    const after = await read();
    expect(after[0].css).toBe('a { color: red }\nb {}');
    expect(JSON.parse(after[1].extra)).toEqual({
      ...extra,
      warning_markdown: 'No tax.',
    });
    const rest = all =>
      all.map(each =>
        Object.entries(each).filter(
          ([key]) => !/^(css|extra|thumbnail_url)$|_on/.test(key),
        ),
      );
    expect(rest(after)).toEqual(rest(before));

    // An editor who opened it during the trouble saves the old warning.
    await session.show();
    await superset.send('PUT', dashboard, { css: warned[0].css });
    await session.show();
    expect((await read())[0].css).toBe('a { color: red }');
  });

  it('gives more dashboards than fit on a page, though all have one title', async () => {
    for (let nth = 0; nth < 101; nth++) {
      await superset.addDashboard('Twin', []);
    }
    const { items, complete } = await session.discover();
    expect([items.length, complete]).toEqual([102, true]);
  });
});
