import { sql } from '../../__testUtils__/entities';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';

const LONG = '1234567890123456789012345678901234567';
const rows = (columns, ...values) =>
  sql(`from (values ${values.map(row => `(${row})`)}) as t(${columns})`);

describePortal('comparing two runs', createPortal => {
  async function compare(before, after, checks = []) {
    const portal = await createPortal();
    const { api, run, syncCatalog } = await portal.start();
    const ids = [];
    for (const definition of [before, after]) {
      portal.declare('arr', { ...definition, checks });
      await syncCatalog();
      ids.push((await run('arr')).id);
    }
    const url = `${pathOf('arr')}/compare/main?from=${ids[0]}`;
    expect((await api.as('marketing').send('get', url)).status).toBe(403);
    return api.ok('get', url);
  }
  const grain = [{ name: 'g', dataset: 'main', grain: 'ID' }];

  it('gives the one value that changed, to its last digit, when a grain check gives a key', async () => {
    const result = await compare(
      rows('id, a, gone', `1, ${LONG}.1, 0`, '2, null, 0', '3, 1.0, 0'),
      rows('id, a', `1, ${LONG}.2`, '2, null', '4, 1.0'),
      grain,
    );
    expect(result).toMatchObject({
      key: ['id'],
      columns: { added: [], removed: [{ name: 'gone' }], retyped: [] },
      added: { total: 1, rows: [{ id: 4 }] },
      removed: { total: 1, rows: [{ id: 3 }] },
      changed: {
        total: 1,
        rows: [{ before: { a: `${LONG}.1` }, after: { a: `${LONG}.2` } }],
      },
    });
  });

  it('counts repeated rows, and uses no key that does not hold', async () => {
    expect(
      await compare(rows('id', 1, 2), rows('id', 1, 1, 1), grain),
    ).toMatchObject({
      key: null,
      changed: null,
      added: { total: 2 },
      removed: { total: 1, rows: [{ id: 2 }] },
    });
  });

  it('compares a column across a change of type, and shows the first 100', async () => {
    const result = await compare(
      sql('select range::text as n from range(10)'),
      sql('select range as n from range(300)'),
    );
    expect(result).toMatchObject({
      columns: { retyped: [{ from: 'text', to: 'bigint' }] },
      added: { total: 290 },
      removed: { total: 0 },
    });
    expect(result.added.rows).toHaveLength(100);
  });
});
