import fc from 'fast-check';
import { filesType } from './__testUtils__/filesSource';
import { MB, TestEngine, testSource } from './__testUtils__/testEngine';

jest.setTimeout(60_000);

const source = testSource(filesType, { tables: {} }, 'Pacific/Auckland');

describe('a snapshot', () => {
  const test = new TestEngine({ maxSnapshotSize: 2 * MB });

  it('keeps every kind of value exact', async () => {
    const hugest = '170141183460469231731687303715884105727';
    const cases: [sql: string, type: string, json: unknown][] = [
      ['9007199254740991', 'bigint', 9007199254740991],
      ['-9007199254740992', 'bigint', '-9007199254740992'],
      ['18446744073709551615::ubigint', 'hugeint', '18446744073709551615'],
      ['sum(2)', 'hugeint', 2],
      [hugest, 'hugeint', hugest],
      [`'${hugest}000'::bignum`, 'bignum', `${hugest}000`],
      ['12345678901234567.89', 'decimal', '12345678901234567.89'],
      ['-0.5::decimal(1, 1)', 'decimal', '-0.5'],
      ['1e400', 'double', 'Infinity'],
      ['0.1::float', 'float', 0.1],
      ['0.1::double + 0.2', 'double', 0.30000000000000004],
      ["'nan'::double", 'double', 'NaN'],
      ["'-inf'::float", 'float', '-Infinity'],
      ["date '2027-03-04'", 'date', '2027-03-04'],
      ["date '-infinity'", 'date', '-infinity'],
      [
        "timestamp '2027-03-04 10:00:00.000001'",
        'timestamp',
        '2027-03-04T10:00:00.000001',
      ],
      [
        "timestamp_ns '2027-03-04 10:00:00.123456789'",
        'timestamp_ns',
        '2027-03-04T10:00:00.123456789',
      ],
      ["timestamptz '2027-03-04 10:00'", 'timestamptz', '2027-03-03T21:00:00Z'],
      ["timestamptz 'infinity'", 'timestamptz', 'infinity'],
      ["timetz '10:00:00+02'", 'timetz', '10:00:00+02'],
      ["interval '-1 microsecond'", 'interval', '-00:00:00.000001'],
      ["''", 'text', ''],
      ['null::text', 'text', null],
      ["'\\x00\\xFF'::blob", 'blob', '\\x00ff'],
      [`'{"a": 1.10}'::json`, 'json', '{"a": 1.10}'],
      [
        `[[1], null, [${hugest}, null]]`,
        'hugeint[][]',
        [[1], null, [hugest, null]],
      ],
      [
        "[{'A b': 1.50}, null]",
        'struct("A b" decimal(3,2))[]',
        [{ 'A b': '1.50' }, null],
      ],
      ["map {1: 'inf'::double}", 'map(integer, double)', { 1: 'Infinity' }],
    ];
    const { types, rows } = await test.read(
      source,
      `select ${cases.map(([sql], i) => `${sql} as v${i}`)}`,
    );

    expect(types).toEqual(cases.map(([, type]) => type));
    expect(Object.values(rows[0])).toEqual(cases.map(([, , json]) => json));
  });

  it('keeps any column name', async () => {
    const names = ['__proto__', 'c1', 'c0', 'page', `it's "a.b"`];
    const select = names.map(
      (name, i) => `${i} as "${name.replaceAll('"', '""')}"`,
    );
    const { rows } = await test.read(source, `select ${select}`);

    expect(Object.entries(rows[0])).toEqual(names.map((name, i) => [name, i]));
  });

  it.each([
    ['select 1 a, 2 a', 'Two columns are named "a"'],
    ['select 1 a, 2 "A"', '"a" and "A" differ only in case'],
  ])('refuses %s', async (sql, detail) => {
    expect(await test.failure(source, sql)).toMatchObject({
      class: 'query_error',
      detail: expect.stringContaining(detail),
    });
  });

  it('exports CSV with formulas made inert and numbers left alone', async () => {
    const dataset = await test.dataset(
      source,
      `select -42.50 as "=n", '=2+3' as a, 'Malmö, "north"' as b, '' as c, null::text as d,
        ' @SUM(A1)' as e, '-2+3' as f, '-7' as g, '-inf'::double as h, [1, 2] as i`,
    );

    expect(await test.export(dataset, { format: 'csv' })).toBe(
      `'=n,a,b,c,d,e,f,g,h,i\n` +
        `-42.50,'=2+3,"Malmö, ""north""","",,' @SUM(A1),'-2+3,-7,-Infinity,"[1,2]"\n`,
    );
  });

  it('exports pages in the order of the query', async () => {
    const dataset = await test.dataset(
      source,
      'select i from range(250000) r(i) order by i desc',
    );
    const page = async (offset: number) =>
      JSON.parse(await test.export(dataset, { offset, limit: 2 }));

    expect(dataset.rows).toBe(250_000);
    expect(await page(200_000)).toEqual([{ i: 49_999 }, { i: 49_998 }]);
    expect(await page(250_000)).toEqual([]);
  });

  it('is refused when its datasets together pass the limit', async () => {
    const sql = 'select hash(i)::double from range(150000) r(i)';

    expect(await test.failure(source, [sql, sql])).toEqual({
      class: 'too_large',
      dataset: 'd1',
      detail: 'The snapshot is over 2MB (dataRefresh.maxSnapshotSize)',
    });
  });

  it('is refused with a row too large to export', async () => {
    expect(
      await test.failure(source, `select repeat('x', ${17 * MB})`),
    ).toMatchObject({ class: 'too_large', detail: 'A row is over 16MB' });
  });

  it('is refused when its query spills without end', async () => {
    expect(
      await test.failure(
        source,
        'select hash(i) from range(1000000000000) r(i)',
      ),
    ).toMatchObject({
      class: 'too_large',
      detail: expect.stringContaining('scratch disk'),
    });
  });

  describe('fingerprint', () => {
    async function alike(...lists: string[]) {
      const result = await test.refresh(
        source,
        lists.map(list => `from (values ${list})`),
      );
      if (!result.ok) {
        throw new Error(result.failure.detail);
      }
      return result.datasets[0].fingerprint === result.datasets[1].fingerprint;
    }

    it.each([
      ["('a'), ('a'), ('c')", "('b'), ('b'), ('c')"],
      ['(9223372036854775805)', '(9223372036854775806)'],
      ['(0.00::decimal(38, 2))', '(-0.01::decimal(38, 2))'],
      ['(1.50)', '(15.0)'],
      ["('')", '(null::text)'],
      ['(1, 2), (3, 4)', '(1, 4), (3, 2)'],
      ['(1, 2)', '(2, 1)'],
      ['([[1], [2]])', '([[1, 2]])'],
      ['(0)', '(0), (0)'],
    ])('tells %s from %s', async (a, b) => {
      expect(await alike(a, b)).toBe(false);
    });

    it('is equal exactly when the rows are, in any order', async () => {
      const row = fc.constantFrom("(0, 'a')", "(0, 'b')", "(1, 'a')");
      const rows = fc.array(row, { minLength: 2, maxLength: 3 });
      await fc.assert(
        fc.asyncProperty(rows, rows, async (a, b) => {
          expect(await alike(`${a}`, `${[...a].reverse()}`)).toBe(true);
          expect(await alike(`${a}`, `${b}`)).toBe(
            `${[...a].sort()}` === `${[...b].sort()}`,
          );
        }),
        { seed: 1, numRuns: 10 },
      );
    });
  });
});
