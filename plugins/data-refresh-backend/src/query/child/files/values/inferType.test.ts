import fc from 'fast-check';
import { FileReader } from '../__testUtils__/FileReader';
import { isNumber } from './numbers';

jest.setTimeout(60_000);

describe('the typing rules', () => {
  const csv = new FileReader('a.csv');
  const json = new FileReader('a.json');
  const file = (cells, delimiter = ';', name = 'v') =>
    [name, ...cells].map(cell => `k${delimiter}"${cell}"\n`).join('');
  const values = ({ rows, failure }) => failure ?? rows.map(row => row[1]);

  // Each is a column of two cells, with its type and values.
  const PLAIN = [
    ['13/04/2027', '03/04/2027', 'date', '2027-04-13', '2027-04-03'],
    ['4/13/2027', '4/3/2027', 'date', '2027-04-13', '2027-04-03'],
    ['01/01/2027', '02/02/2027', 'date', '2027-01-01', '2027-02-02'],
    ['4 Mar 2027', '5 April 2027', 'date', '2027-03-04', '2027-04-05'],
    ['Mar 4, 2027', 'May 5, 2027', 'date', '2027-03-04', '2027-05-05'],
    [
      'Thursday, March 4, 2027',
      'Friday, March 5, 2027',
      'date',
      '2027-03-04',
      '2027-03-05',
    ],
    ['Tue 13/04/2027', 'Sat 03/04/2027', 'date', '2027-04-13', '2027-04-03'],
    ['04.03.2027', '5.3.2027', 'date', '2027-03-04', '2027-03-05'],
    ['2027/03/04', '2027/3/5', 'date', '2027-03-04', '2027-03-05'],
    [
      '1/31/2027 3:04 PM',
      '2/1/2027',
      'timestamp',
      '2027-01-31T15:04:00',
      '2027-02-01T00:00:00',
    ],
    [
      '2027-07-01 12:00:00 UTC',
      '2027-07-01 12:00 CET',
      'timestamptz',
      '2027-07-01T12:00:00Z',
      '2027-07-01T11:00:00Z',
    ],
    ['1,200', '12,500.75', 'decimal', '1200.00', '12500.75'],
    ['1,5', '2,25', 'decimal', '1.50', '2.25'],
    ['1.200.000', '950', 'bigint', 1200000, 950],
    ['1\u00a0234,5', '−2', 'decimal', '1234.5', '-2.0'],
    ['12,34,567', '+1.5', 'decimal', '1234567.0', '1.5'],
    ['(2.25)', '3.10-', 'decimal', '-2.25', '-3.10'],
    ['$1,200.00', '-$5.00', 'decimal', '1200.00', '-5.00'],
    ...[
      ['10.0.0.1', '192.168.100.200'],
      ['+46', '+1'],
      ['(1)', '(2)'],
      ['912 345 678', '923 456 789'],
      ['12345', 'SW1A 1AA'],
      ['1.2.10', '1.3'],
      ['Week 12 2027', 'Week 13 2027'],
      ['Room 1', 'Room 2'],
      ['n/a', '-'],
    ].map(cells => [...cells, 'text', ...cells]),
  ];

  it.each(['CSV', 'JSON'])(
    'read a column of %s that has one reading',
    async format => {
      const rows = [0, 1].map(row => PLAIN.map(column => column[row]));
      const names = PLAIN.map((_, index) => `c${index}`);
      const result =
        format === 'CSV'
          ? await csv.read([names, ...rows].map(r => r.join(';')).join('\n'), {
              skip: 0,
            })
          : await json.read(
              JSON.stringify(
                rows.map(row =>
                  Object.fromEntries(row.map((cell, i) => [names[i], cell])),
                ),
              ),
            );

      expect(result).toEqual({
        types: PLAIN.map(column => column[2]),
        rows: [3, 4].map(row => PLAIN.map(column => column[row])),
      });
    },
  );

  it.each([
    [
      ['03/04/2027'],
      'line 2 has "03/04/2027"',
      "dateFormat: '%d/%m/%Y'",
      ['2027-04-03'],
    ],
    [
      ['1/1/2027 9:30', '3/4/2027 9:30'],
      'line 3',
      "dateFormat: '%m/%d/%Y'",
      ['2027-01-01T09:30:00', '2027-03-04T09:30:00'],
    ],
    [['04.03.27'], 'a year of two digits', '%d.%m.%y', ['2027-03-04']],
    [
      ['2027-03-04', '0000-00-00'],
      'line 3',
      'nullValues',
      ['2027-03-04', null],
    ],
    [
      ['2027-03-04 10:00', '2027-03-04 10:00Z'],
      'line 3',
      'types',
      ['2027-03-04 10:00', '2027-03-04 10:00Z'],
    ],
    [
      ['1,200', '950'],
      'line 2 has "1,200"',
      "decimalSeparator: '.'",
      [1200, 950],
    ],
    [
      ['1.200', '950'],
      'line 2 has "1.200"',
      "decimalSeparator: ','",
      [1200, 950],
    ],
    [['1', 'n/a', '-'], 'line 3 has "n/a"', 'nullValues', [1, null, null]],
    [['1', 'pending'], 'line 3', 'nullValues', [1, null]],
    [['1', 'n/a'], 'line 3 has "n/a"', 'types', ['1', 'n/a']],
    [['1.5', '2,5', '3.5'], 'line 3 has "2,5"', 'types', ['1.5', '2,5', '3.5']],
    [['1.50', '2.25', '1O.50'], 'line 4', 'types', ['1.50', '2.25', '1O.50']],
    [['12 %', '5 %'], 'a number with a unit', "'decimal'", ['12', '5']],
    [['345.1', '345.10'], 'line 3 has "345.10"', "'text'", ['345.1', '345.10']],
    [
      ['345.1', '345.10'],
      'also has "345.1"',
      "'decimal'",
      ['345.10', '345.10'],
    ],
  ])('fail on %j, and the fix works', async (cells, cause, fix, expected) => {
    expect(values(await csv.settle(file(cells), [[cause, fix]]))).toEqual(
      expected,
    );
  });

  it('take 1.200 for a fraction only between commas', async () => {
    const cells = ['1.200', '950', '12.500'];

    expect(values(await csv.read(file(cells, ',')))).toEqual([
      '1.200',
      '950.000',
      '12.500',
    ]);
    expect(
      values(
        await csv.settle(file(cells, '\t'), [
          ['line 2', "decimalSeparator: ','"],
        ]),
      ),
    ).toEqual([1200, 950, 12500]);
  });

  it.each([
    [{ dateFormat: '%d/%m/%Y' }, '04/13/2027', '%m/%d/%Y', '2027-04-13'],
    [{ dateFormat: '%d/%m/%Y' }, '03/04/27', '%d/%m/%y', '2027-04-03'],
    [{ decimalSeparator: ',' }, '1.5', "decimalSeparator: '.'", '1.5'],
    [
      { timestampFormat: '%Y-%m-%d %H:%M:%S %Z' },
      '2027-07-01 12:00:00 BST',
      "BST: '+01:00'",
      '2027-07-01T11:00:00Z',
    ],
    [
      { timestampFormat: '%a %b %d %H:%M:%S %Z %Y' },
      'Thu Jul 01 12:00:00 IST 2027',
      "IST: '+05:30'",
      '2027-07-01T06:30:00Z',
    ],
  ])('do not guess past %j for %s', async (options, cell, fix, value) => {
    expect(
      values(await csv.settle(file([cell]), [[cell, fix]], options)),
    ).toEqual([value]);
  });

  it('leave a number among words as text', async () => {
    const cells = ['1984', 'Emma', 'Ulysses'];

    expect(values(await csv.read(file(cells)))).toEqual(cells);
  });

  it('read the full name of a zone', async () => {
    const result = await csv.read(file(['01.07.2027 12:00 Europe/London']), {
      timestampFormat: '%d.%m.%Y %H:%M %Z',
    });

    expect(values(result)).toEqual(['2027-07-01T11:00:00Z']);
  });

  it("doubt a spreadsheet's day numbers only under the name of a date", async () => {
    const result = await csv.settle(file(['46450'], ';', 'Order date'), [
      ['line 2', "'date'"],
    ]);

    expect(values(result)).toEqual(['2027-03-04']);
    expect(
      values(await csv.read(file(['46450'], ';', 'orders_per_day'))),
    ).toEqual([46450]);
  });

  it('fail only the queries that use a doubtful column', async () => {
    const content = 'day;amount;n\n03/04/2027;1.200;1\n04/04/2027;950;2\n';
    const read = sql => csv.read(content, {}, sql);

    expect(
      (await read('with a as (from t) select max(n) from a')).rows,
    ).toEqual([[2]]);
    expect((await read('select sum(amount) from t')).failure).toMatch(
      /^a.csv: line 2.*"amount"/,
    );
    expect(
      (await read("select n from t where day > '2030-01-01'")).failure,
    ).toContain('dateFormat');
    expect((await read('select count(amount) from t')).failure).toContain(
      'decimalSeparator',
    );
  });

  it('name the line of a late value, below blank lines and cells of several lines', async () => {
    const content = `Title\n\nnote,n\n"a\n\nb",1\n\n,\n${'x,2\n'.repeat(5000)}y,-\nz,3\n`;

    expect((await csv.read(content)).failure).toContain('line 5009 has "-"');
  });

  it('keep the options that a fix extends', async () => {
    const { rows } = await csv.settle(
      'id;n\n1;1\n2;-\n3;n/a\n',
      [['line 4', 'nullValues']],
      { nullValues: ['-'], types: { id: 'text' } },
    );

    expect(rows).toEqual([
      ['1', 1],
      ['2', null],
      ['3', null],
    ]);
  });

  it('know an amount as any common locale writes it', () => {
    const locales = ['en-US', 'en-IN', 'de-DE', 'de-CH', 'fr-FR', 'sv-SE'];
    fc.assert(
      fc.property(
        fc.integer(),
        fc.constantFrom(...locales),
        (cents, locale) => {
          const text = (cents / 100).toLocaleString(locale, {
            minimumFractionDigits: 2,
          });
          const separator = text.at(-3);

          expect(isNumber(text, separator)).toBe(true);
          expect(isNumber(text, separator === '.' ? ',' : '.')).toBe(false);
        },
      ),
      { seed: 1 },
    );
  });
});
