import { tablesOfQuery } from './tablesOfQuery';

async function namesIn(sql, dialect) {
  const { tables, untold } = await tablesOfQuery(sql, dialect);
  const names = tables.map(({ database, schema, name }) =>
    [database, schema, name].filter(Boolean).join('.'),
  );
  return [...new Set(names)].sort().concat(untold ?? []);
}

describe('the tables of a query', () => {
  describe.each(['postgres', 'mysql'])('in %s', dialect => {
    it.each([
      ['select 1', []],
      ['select o.id from s.orders o join c on o.id = c.id;', ['c', 's.orders']],
      [
        'select (select 1 from a) from (select 1 from b) x where 1 in (select 1 from c) union select 1 from d',
        ['a', 'b', 'c', 'd'],
      ],
      ["select 'from a' from b -- join c", ['b']],
      [
        'with a as (select 1 from b), c as (select 1 from a) select 1 from c',
        ['b'],
      ],
      ['with a as (select 1 from a) select 1 from a', ['a']],
      ['with a as (select 1 from b), b as (select 1) select 1 from a', ['b']],
      ['with a as (select 1) select 1 from s.a', ['s.a']],
      ['with a as (select 1) select 1 from b union select 1 from a', ['b']],
      ['select 1 from (with a as (select 1) select 1 from a) x, a', ['a']],
      [
        'with recursive a as (select 1 from b union select 1 from a) select 1 from a',
        ['b'],
      ],
      ['select 1 from {{ ref("a") }}', ['it could not be parsed']],
      [`select 1 from a ${' '.repeat(300_000)}`, ['it is longer than 256 KB']],
    ])('are found in case %#', async (sql, expected) => {
      expect(await namesIn(sql, dialect)).toEqual(expected);
    });

    it('are still found after a query that is nested too deeply', async () => {
      const deep = `select ${'('.repeat(50_000)}1${')'.repeat(50_000)} from a`;
      expect(await namesIn(deep, dialect)).toEqual(['it could not be parsed']);
      expect(await namesIn(`select 1${'+1'.repeat(50_000)}`, dialect)).toEqual([
        'it could not be parsed',
      ]);
      expect(await namesIn('select 2 from z', dialect)).toEqual(['z']);
    });
  });

  it.each([
    [
      'postgres',
      'select 1 from Shop.Mart."Orders", "a.b"',
      ['a.b', 'shop.mart.Orders'],
    ],
    ['postgres', 'with "A" as (select 1) select 1 from A', ['a']],
    ['postgres', 'table s.a', ['s.a']],
    ['postgres', 'select 1 from a, generate_series(1, 2), unnest(a.x)', ['a']],
    [
      'postgres',
      'select 1 from a, report(1)',
      ['a', 'it reads from a function'],
    ],
    [
      'mysql',
      'select 1 from `Shop`.Orders, users limit 1, 2',
      ['Shop.Orders', 'users'],
    ],
    ['snowflake', 'select 1 from a', ['only PostgreSQL and MySQL are parsed']],
  ])('follow the rules of %s: %s', async (dialect, sql, expected) => {
    expect(await namesIn(sql, dialect)).toEqual(expected);
  });
});
