import { createHash } from 'node:crypto';
import {
  parseRowFilter,
  parseRowSort,
} from 'backstage-plugin-data-refresh-common/internal';
import { filesType } from './__testUtils__/filesSource';
import { TestEngine, testSource } from './__testUtils__/testEngine';

jest.setTimeout(60_000);

const source = testSource(filesType, { tables: {} });
const HUGE = '1'.repeat(45);

function selectionOf({ sort = [], filter = [], search = '' }) {
  return {
    sort: sort.map(parseRowSort),
    filters: filter.map(parseRowFilter),
    search,
  };
}

describe('choosing the rows of a snapshot', () => {
  const test = new TestEngine();
  let dataset;

  beforeAll(async () => {
    dataset = await test.dataset(
      source,
      `from (values
        (1, 'Café', 1.50, timestamptz '2027-03-04 23:30:00Z', true, ${'9'}::bignum, interval '10 days', 0.1::float, '2027-03-04', '10.25', [1]),
        (2, 'apple', 10.00, timestamptz '2027-03-05 00:00:00Z', false, '${HUGE}'::bignum, interval '9 days', 'nan', '0000-00-00', '9', [22]),
        (3, '50%_''; --', -2.00, timestamptz '2027-03-03 12:00:00Z', true, '${HUGE.slice(1)}2'::bignum, interval '1 hour', 2, '2027-03-10', '9.5', []),
        (4, null, null, null, null, null, null, null, null, null, null)
      ) as t(id, name, amount, "at", file_row_number, big, c0, ratio, day, mixed, tags)`,
    );
    // As a database's zero dates and decimals of several scales are stored.
    const types = { day: 'date', mixed: 'decimal' };
    dataset.columns.forEach(column => {
      column.type = types[column.name] ?? column.type;
    });
  });

  async function ids(selection) {
    const json = await test.export(dataset, {
      selection: selectionOf(selection),
    });
    return JSON.parse(json).map(row => row.id);
  }

  it.each([
    ['name', [3, 2, 1, 4]],
    ['amount:desc', [2, 1, 3, 4]],
    ['big:desc', [3, 2, 1, 4]],
    ['c0', [3, 2, 1, 4]],
    ['day', [2, 1, 3, 4]],
    ['mixed', [2, 3, 1, 4]],
    ['file_row_number,id:desc', [2, 3, 1, 4]],
  ])('sorts by %s, by value and with NULL last', async (sort, expected) => {
    expect(await ids({ sort: sort.split(',') })).toEqual(expected);
  });

  it.each([
    ['name:eq:Café', [1]],
    ['name:ne:Café', [2, 3, 4]],
    ['name:contains:%_', [3]],
    ["name:eq:50%_'; --", [3]],
    ["name:eq:' or true --", []],
    ['name:null', [4]],
    ['id:lt:99999999999', [1, 2, 3, 4]],
    ['amount:eq:1.5', [1]],
    ['amount:eq:1.501', []],
    ['amount:gt:1.499', [1, 2]],
    ['at:eq:2027-03-04', [1]],
    ['at:gt:2027-03-04', [2]],
    ['at:le:2027-03-05T01:30+02:00', [1, 3]],
    ['file_row_number:eq:false', [2]],
    [`big:eq:${HUGE}`, [2]],
    ['c0:ge:10 days', [1]],
    ['ratio:eq:0.1', [1]],
    ['day:lt:2027-03-04T12:00', [1, 2]],
    ['day:contains:0000', [2]],
    ['mixed:gt:9.0', [1, 3]],
    ['tags:eq:[22]', [2]],
  ])('filters by %s', async (filter, expected) => {
    expect(await ids({ filter: [filter] })).toEqual(expected);
  });

  it.each([
    ['CAFE', [1]],
    ['10.250', [1]],
    ['0.25', []],
    ['2027-03-05', [2]],
    ['0000-00-00', [2]],
    ['23:30', [1]],
    [HUGE, [2]],
    [`0.${'1'.repeat(37)}`, []],
    ['9'.repeat(38), []],
    ['03-05T00', [2]],
    ['nan', [2]],
    ["'", [3]],
    ['$1', []],
  ])('searches every column for %s', async (search, expected) => {
    expect(await ids({ search })).toEqual(expected);
  });

  it.each([
    ['id:eq:1.5', 'a whole number'],
    ['id:eq:1 or true', 'a whole number'],
    ['amount:gt:1,200', 'a number'],
    ['at:eq:4-3-27', 'a date'],
    ['day:eq:2027-02-30', 'a date'],
  ])('refuses %s, and says what it expects', async (filter, expected) => {
    await expect(ids({ filter: [filter] })).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringContaining(`Expected ${expected}`),
    });
  });

  it('finds one row of many, and pages through ties without losing any', async () => {
    const many = await test.dataset(
      source,
      'select i, i % 3 as tie, md5(i::text) as hash from range(250000) r(i)',
    );
    const page = async (selection, offset = 0) =>
      JSON.parse(
        await test.export(many, {
          selection: selectionOf(selection),
          limit: 2,
          offset,
        }),
      ).map(row => row.i);
    const search = createHash('md5').update('249123').digest('hex');

    expect(await page({ search })).toEqual([249_123]);
    expect(await page({ sort: ['tie:desc'] }, 83_332)).toEqual([249_998, 1]);
    expect(await page({ filter: ['tie:eq:1', 'i:gt:122870'] }, 3)).toEqual([
      122_881, 122_884,
    ]);
  });
});
