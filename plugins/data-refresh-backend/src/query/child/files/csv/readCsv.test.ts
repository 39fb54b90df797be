import fc from 'fast-check';
import { TestEngine } from '../../../engine/__testUtils__/testEngine';
import { filesSource } from '../../../engine/__testUtils__/filesSource';

jest.setTimeout(60_000);

describe('a CSV table', () => {
  const test = new TestEngine();
  const csv = (content: string | Buffer, options = {}) =>
    filesSource(test.folder(), { 'sales.csv': content }, options);

  const clean =
    'city,amount,day\nMalmö,10.50,2027-03-04\nKöln €,-2.00,2027-04-03\n';
  const table = {
    types: ['text', 'decimal', 'date'],
    rows: [
      { city: 'Malmö', amount: '10.50', day: '2027-03-04' },
      { city: 'Köln €', amount: '-2.00', day: '2027-04-03' },
    ],
  };
  const semicolons = clean.replaceAll(',', ';');
  const windows1252 = Buffer.from(clean.replace('€', '\x80'), 'latin1');
  const utf16 = Buffer.from(`\ufeff${clean}`, 'utf16le');

  it.each<[string, string | Buffer, object?]>([
    ['nothing unusual', clean],
    ['semicolons', semicolons],
    ['tabs', clean.replaceAll(',', '\t')],
    ['a space after each comma', clean.replaceAll(',', ', ')],
    ['a BOM and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    [
      'mixed line ends, and none at the end',
      clean.replace('\n', '\r\n').trim(),
    ],
    ['blank lines', `\n${clean.replaceAll('\n', '\n\n')}`],
    ['lines of spaces', `  \n${clean.replaceAll('\n', '\n  \n')}  `],
    ['empty rows and columns', `${clean.replaceAll('\n', ',,\n')},,,,\n`],
    [
      'a comma after each row but the header',
      clean.replace(/(\d)\n/g, '$1,\n'),
    ],
    ['every cell quoted', clean.replace(/[^,\n]+/g, '"$&"')],
    ['a title', `Sales report\n${clean}`],
    ['a padded title', `Sales report,,\n,,\n${clean}`],
    ['a title of two lines', `"Sales\nreport",,\n${clean}`],
    [
      'a title with a stray quote',
      `Nails, 5" – ö\n"${clean.replace(',', '",')}`,
      { skip: 1 },
    ],
    ['a sep= line', `sep=;\n${semicolons}`],
    ['skip', `Exported,2027-05-01\n${clean}`, { skip: 1 }],
    [
      'columns',
      clean.replace(/.*\n/, ''),
      { columns: ['city', 'amount', 'day'] },
    ],
    ['delimiter', clean.replaceAll(',', '^'), { delimiter: '^' }],
    ['windows-1252', windows1252, { encoding: 'windows-1252' }],
    ['utf-16', utf16, { encoding: 'utf-16' }],
    ['a BOM of UTF-16', utf16],
    ['a BOM of big-endian UTF-16', Buffer.from(utf16).swap16()],
    [
      'decimalSeparator',
      semicolons.replaceAll('.', ','),
      { decimalSeparator: ',' },
    ],
    [
      'dateFormat',
      clean.replace(/(\d{4})-(\d\d)-(\d\d)/g, '$3/$2/$1'),
      { dateFormat: '%d/%m/%Y' },
    ],
    ['totalRow', `${clean}Total,8.50,\n`, { totalRow: 'drop' }],
  ])('is the same with %s', async (...[, content, options]) => {
    expect(await test.read(csv(content, options), 'from t')).toEqual(table);
  });

  it.each<[string, string | Buffer, RegExp]>([
    [
      'a long row',
      `${clean}${'a,1,\n'.repeat(1000)}a,1,,x\n`,
      /line 1004 has more cells/,
    ],
    [
      'a stray comma in a row whose last cell is empty',
      `${clean}\n"a\nb",1,\nOslo,1,5,\n`,
      /line 7 has more cells than the other rows/,
    ],
    [
      'a row that lacks the last comma of the others',
      'city,n\nOslo,1,\nRiga,2,\nRome,\n',
      /line 4 has fewer cells than the other rows/,
    ],
    ['a short row', `${clean}Oslo,1\nRiga,1,\n`, /line 4 has fewer cells/],
    ['an open quote', `${clean}"Oslo,1,\nRiga,1,\n`, /line 4 has a quote/],
    ['a quote cut short', `${clean}Oslo,1,"2027`, /line 4 has a quote/],
    ['windows-1252', windows1252, /line 2 is not utf-8[^]*encoding: /],
    ['utf-16 without a BOM', utf16.subarray(2), /encoding: 'utf-16'/],
    [
      'no header',
      clean.replace(/.*\n/, ''),
      /"10.50" looks like a value[^]*columns: /,
    ],
    [
      'a title of two cells',
      `Sales,March,\n${clean}`,
      /line 1 may not be the header[^]*skip: /,
    ],
    ['a column with no name', 'id,,n\n1,2,3\n', /has no name for column 2/],
    [
      'commas in its one column',
      'name\nSmith, Jo\nDoe, Al\n',
      /line 2 may not be the header[^]*skip: /,
    ],
    ['two possible delimiters', 'name;price, net\nTea;1,5\n', /delimiter: ';'/],
    [
      'a row of units',
      clean.replace('\n', '\n,EUR,\n'),
      /line 2 looks like units/,
    ],
    ['a repeated name', 'id,ID\n1,2\n', /names two columns "ID"/],
    ['a repeated header', clean + clean, /header is repeated/],
    ['a total', `${clean}Total,8.50,\n`, /line 4 is a total[^]*totalRow: /],
    ['nothing in it', '', /no header row/],
  ])('is refused with %s', async (_, content, cause) => {
    const failure = await test.failure(csv(content), 'from t');

    expect(failure.class).toBe('query_error');
    expect(failure.detail).toMatch(/^sales\.csv: [^/]+$/);
    expect(failure.detail).toMatch(cause);
  });

  it.each<[string[], object, string, unknown[]?]>([
    [['2027-02-30'], {}, 'text'],
    [['007', '12'], {}, 'text'],
    [['+4612345'], {}, 'text'],
    [['12E3'], {}, 'text'],
    [['12345678901234567890123'], {}, 'text'],
    [['1e-05', '0.12345678901234567890'], {}, 'text'],
    [['2027-03-04 10:00:00.1234567'], {}, 'text'],
    [['12'], { types: { v: 'text' } }, 'text'],
    [
      ['9223372036854775805', ' 7 ', ''],
      {},
      'bigint',
      ['9223372036854775805', 7, null],
    ],
    [['7', 'NA'], { nullValues: ['NA'] }, 'bigint', [7, null]],
    [
      ['12345678901234567.89', '1'],
      {},
      'decimal',
      ['12345678901234567.89', '1.00'],
    ],
    [['1.234,5'], { decimalSeparator: ',' }, 'decimal', ['1234.5']],
    [['1,234.5'], { decimalSeparator: '.' }, 'decimal', ['1234.5']],
    [[], { types: { v: 'decimal' } }, 'decimal'],
    [['1e-05', '1000'], {}, 'double', [0.00001, 1000]],
    [['TRUE', 'false'], {}, 'boolean', [true, false]],
    [
      ['2027-03-04 10:00', '2027-03-05'],
      {},
      'timestamp',
      ['2027-03-04T10:00:00', '2027-03-05T00:00:00'],
    ],
    [
      ['4.3.2027 10:00'],
      { timestampFormat: '%d.%m.%Y %H:%M' },
      'timestamp',
      ['2027-03-04T10:00:00'],
    ],
    [
      ['2027-03-04T10:00:00+02:00'],
      {},
      'timestamptz',
      ['2027-03-04T08:00:00Z'],
    ],
  ])('types the cells %j', async (...[cells, options, type, values]) => {
    const content = `id;v\n${cells.map(cell => `a;${cell}\n`).join('')}`;

    expect(await test.read(csv(content, options), 'select v from t')).toEqual({
      types: [type],
      rows: (values ?? cells).map(v => ({ v })),
    });
  });

  it('judges a type by every row', async () => {
    const source = csv(`amount\n${'1\n'.repeat(30_000)}10.49\n`);

    expect(
      (await test.read(source, 'select sum(amount) s from t')).rows,
    ).toEqual([{ s: '30010.49' }]);
  });

  it('names the value that breaks a declared type', async () => {
    const failure = await test.failure(
      csv('n\n1\nn/a\n', { types: { n: 'bigint' } }),
      'from t',
    );

    expect(failure.detail).toMatch(
      /line 3 has "n\/a" in column "n", which is declared as bigint/,
    );
  });

  it('keeps any quoted text', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'aé",;|\t \n#\\') });
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.option(text), { minLength: 1 }),
        fc.constantFrom(...',;\t|'),
        async (values, delimiter) => {
          const cells = values.map(v =>
            v === null ? '' : `"${v.replaceAll('"', '""')}"`,
          );
          const lines = [['id', 'v'], ...cells.map((cell, id) => [id, cell])];
          const content = lines
            .map(line => `${line.join(delimiter)}\n`)
            .join('');

          expect(
            (await test.read(csv(content, { quote: '"' }), 'from t')).rows,
          ).toEqual(values.map((v, id) => ({ id, v })));
        },
      ),
      { seed: 1, numRuns: 25 },
    );
  });

  it('matches the files of a glob by column name', async () => {
    const files = { 'a.csv': 'id,n\n1,2\n', 'b.csv': 'n;id\n3.5;4\n' };
    const odd = { ...files, 'c.csv': 'id,total\n1,2\n' };

    expect(
      (await test.read(filesSource(test.folder(), files), 'from t')).rows,
    ).toEqual([
      { id: 1, n: '2.0' },
      { id: 4, n: '3.5' },
    ]);
    expect(
      await test.failure(filesSource(test.folder(), odd), 'from t'),
    ).toMatchObject({
      class: 'schema_drift',
      detail: 'c.csv has other columns than a.csv: it lacks n and adds total',
    });
  });
});
