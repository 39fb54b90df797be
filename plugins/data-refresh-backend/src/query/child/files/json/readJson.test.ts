import { TestEngine } from '../../../engine/__testUtils__/testEngine';
import { filesSource } from '../../../engine/__testUtils__/filesSource';

jest.setTimeout(60_000);

describe('a JSON table', () => {
  const test = new TestEngine();
  const json = (content: string) =>
    filesSource(test.folder(), { 'sales.json': content });

  it.each([
    ['an array', '[{"a": 1},\n {"json": true, "a": 2}]'],
    ['an object a line', '\ufeff{"a": 1}\r\n\r\n{"json": true, "a": 2}\r\n'],
  ])('may be %s', async (_, content) => {
    expect((await test.read(json(content), 'from t')).rows).toEqual([
      { a: 1, json: null },
      { a: 2, json: true },
    ]);
  });

  it.each([
    [
      ['12345678901234567.89', '1'],
      'decimal',
      ['12345678901234567.89', '1.00'],
    ],
    [['12345678901234567890123'], 'text', ['12345678901234567890123']],
    [['1e-7', '2'], 'double', [1e-7, 2]],
    [
      ['"12"', '"a \\"1\\" \\\\"', '""', 'null'],
      'text',
      ['12', 'a "1" \\', '', null],
    ],
    [['"13-04-2027"'], 'date', ['2027-04-13']],
    [['"1,200.50"', '950'], 'decimal', ['1200.50', '950.00']],
    [['345.1', '345.10', '1.200'], 'decimal', ['345.100', '345.100', '1.200']],
    [['"007"', '12'], 'text', ['007', '12']],
    [['"2027-03-04"'], 'date', ['2027-03-04']],
    [['[1, null]', '[]', 'null'], 'bigint[]', [[1, null], [], null]],
    [
      ['{"n": 0.10}', 'null'],
      'struct("n" decimal(38,2))',
      [{ n: '0.10' }, null],
    ],
    [['{"n": 0.10}', '2'], 'json', ['{"n":0.10}', '2']],
  ])('reads %j as %s', async (values, type, expected) => {
    const content = values.map(value => `{"v": ${value}}\n`).join('');

    expect(await test.read(json(content), 'from t')).toEqual({
      types: [type],
      rows: expected.map(v => ({ v })),
    });
  });

  it('finds a key and a decimal that come late', async () => {
    const source = json(
      `${'{"n": 1}\n'.repeat(30_000)}{"n": 10.49, "late": 1}`,
    );
    const { rows } = await test.read(
      source,
      'select sum(n) n, count(late) late from t',
    );

    expect(rows).toEqual([{ n: '30010.49', late: 1 }]);
  });

  it.each([
    ['[{"a": 1}, {"a": ', /sales\.json/],
    ['[{"a": 1}, {"a": 2}', /sales\.json/],
    ['[{"a":1},{"a":2},', /it is cut off/],
    ['[{"a":[1]},\n', /it is cut off/],
    ['[', /it is cut off/],
    ['{"a": 1}\n{"a": "n/a"}', /row 2 has "n\/a" in column "a"[^]*nullValues/],
    ['{"a": {"on": ["03-04-2027"]}}', /column "a.on"[^]*dateFormat/],
    ['{"a": 1}\n{"a"', /sales\.json/],
    ['[{"a": 1}, 2]', /row 2 is not a JSON object/],
    ['{"a": 1, "a": 2}', /an object in row 1 repeats the key "a"/],
    ['{"a": 1, "A": 2}', /differing only in case/],
    ['[]', /no objects/],
  ])('refuses %s', async (content, cause) => {
    const failure = await test.failure(json(content), 'from t');

    expect(failure).toMatchObject({
      class: 'query_error',
      detail: expect.stringMatching(cause),
    });
    expect(failure.detail).not.toContain('table-');
  });
});
