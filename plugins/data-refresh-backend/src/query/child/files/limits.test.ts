import { filesSource } from '../../engine/__testUtils__/filesSource';
import { MB, TestEngine } from '../../engine/__testUtils__/testEngine';

jest.setTimeout(60_000);

describe('the limits on a file', () => {
  // With the default, an object of 32 MB meets the limit on memory first.
  const test = new TestEngine({ memoryLimit: 4096 * MB });
  const usual = new TestEngine();
  const file = (name, content) =>
    filesSource(test.folder(), { [name]: content });
  const keys = count =>
    JSON.stringify(
      Object.fromEntries(
        Array.from({ length: count }, (_, n) => [`k${n}`, []]),
      ),
    );

  it.each([
    [
      'a CSV line',
      4 * MB - 1024,
      4 * MB + 1024,
      'line 3 is over 4 MB',
      n => file('a.csv', `a,b\n1,x\n2,${'x'.repeat(n)}\n`),
    ],
    [
      'a JSON object',
      32 * MB - 1024,
      100 * MB,
      'over 32 MB',
      n => file('a.json', `{"a": 1}\n${'{"a": 2'.padEnd(n - 1)}}\n`),
    ],
    [
      'the keys of a JSON object',
      1000,
      1001,
      '1 to 1000 keys',
      n => file('a.json', `${keys(n)}\n${keys(n)}\n`),
    ],
  ])(
    'let %s reach %d, and refuse %d',
    async (_, edge, past, limit, sourceOf) => {
      const sql = 'select count(*) as n from t';
      expect((await test.read(sourceOf(edge), sql)).rows).toEqual([{ n: 2 }]);
      expect((await test.failure(sourceOf(past), sql)).detail).toContain(limit);
    },
  );

  it('let a file of small JSON objects be larger than any one may be', async () => {
    const source = file(
      'a.json',
      `{"a": "${'x'.repeat(1024)}"}\n`.repeat(40_000),
    );
    const { rows } = await usual.read(source, 'select count(*) as n from t');
    expect(rows).toEqual([{ n: 40_000 }]);
  });

  it('name a CSV line that is far too long', async () => {
    const source = file('a.csv', `a,b\r\n1,x\r\n2,${'x'.repeat(20 * MB)}\r\n`);
    expect((await usual.failure(source, 'from t')).detail).toContain(
      'line 3 is over 4 MB',
    );
  });

  it('let a row reach 16 MB', async () => {
    const source = file('a.csv', 'a\n1\n');
    const cell = size => `select repeat('x', ${size}) as cell`;
    const { rows } = await usual.read(source, cell(16 * MB));
    expect(rows[0].cell.length).toBe(16 * MB);
    expect(await usual.failure(source, cell(16 * MB + 1))).toMatchObject({
      class: 'too_large',
      detail: 'A row is over 16MB',
    });
  });
});
