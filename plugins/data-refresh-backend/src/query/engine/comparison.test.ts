import { readFile } from 'node:fs/promises';
import { filesType } from './__testUtils__/filesSource';
import { TestEngine, testSource } from './__testUtils__/testEngine';

jest.setTimeout(60_000);

const source = testSource(filesType, { tables: {} });

describe('comparing two snapshots', () => {
  const test = new TestEngine();

  /** `type` is what a driver reports for `v`, however it came to be stored. */
  async function compare(before, after, { type, ...request }: any = {}) {
    const result: any = await test.refresh(source, [before, after]);
    const [from, to] = result.datasets.map(({ path, columns }) => ({
      path,
      columns: columns.map(each =>
        type && each.name === 'v' ? { ...each, type } : each,
      ),
    }));
    return test.compare(from, to, request) as any;
  }
  const rowsOf = async list => JSON.parse(await readFile(list.path, 'utf8'));
  const values = list => `select unnest([${list}]) as v`;

  it.each([
    ['date', "date '2027-03-04'", "'2027-03-04'", '0000-00-00'],
    ['date', "date '0044-03-15'", "'0044-03-15'", '0044-03-15 BC'],
    [
      'timestamp',
      "timestamp '2027-03-04 10:00:00.5'",
      "'2027-03-04T10:00:00.500000'",
      '0000-00-00T00:00:00',
    ],
    [
      'timestamptz',
      "timestamptz '2027-03-04 10:00:00Z'",
      "'2027-03-04T10:00:00Z'",
      '0000-00-00T00:00:00Z',
    ],
    ['time', "time '10:00'", "'10:00:00.000'", '838:59:59'],
    ['integer[]', '[1, null]', `'["1",null]'`, '[["1"]]'],
    ['decimal', '100.50, 100.00', "'100.5', '100'", 'NaN'],
  ])(
    'finds the one row that made text of a %s column',
    async (type, typed, text, odd) => {
      for (const keys of [[], [['v']]]) {
        const result = await compare(
          values(typed),
          values(`${text}, '${odd}'`),
          { type, keys },
        );
        expect(await rowsOf(result.added)).toEqual([{ v: odd }]);
        expect(result.removed.total).toBe(0);
      }
    },
  );

  it.each([
    ['1.5, 20.0', '1.5, 20.0, 0.125'],
    ['1, 20', '1, 20, 0.125'],
  ])('finds the one row that widened %s to %s', async (before, after) => {
    const { added, removed } = await compare(values(before), values(after));
    expect(await rowsOf(added)).toEqual([{ v: '0.125' }]);
    expect(removed.total).toBe(0);
  });

  it('gives a long text whole, so that a change late in it shows', async () => {
    const text = end => `select 1 as id, repeat('x', 659) || '${end}' as v`;
    const { changed } = await compare(text('a'), text('b'), { keys: [['id']] });
    expect(await rowsOf(changed)).toEqual([
      {
        before: { id: 1, v: `${'x'.repeat(659)}a` },
        after: { id: 1, v: `${'x'.repeat(659)}b` },
      },
    ]);
  });

  it('writes every difference as CSV, with each earlier row above its later one', async () => {
    const table = rows => `from (values ${rows}) as t(change, id)`;
    const { path } = await compare(
      table("('z', 1), ('a', 2), ('gone', 3), ('same', 5)"),
      table("('b', 1), ('=c', 2), ('new', 4), ('same', 5)"),
      { keys: [['id']], format: 'csv' },
    );
    expect(await readFile(path, 'utf8')).toBe(
      "_change,change,id\nbefore,z,1\nafter,b,1\nbefore,a,2\nafter,'=c,2\nadded,new,4\nremoved,gone,3\n",
    );
  });

  it('counts every row when no column is shared', async () => {
    expect(await compare('select 1 as a', values('1, 2'))).toMatchObject({
      added: { total: 2 },
      removed: { total: 1 },
    });
  });
});
