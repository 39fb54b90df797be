import { FileReader } from '../__testUtils__/FileReader';

jest.setTimeout(60_000);

const DROP = "totalRow: 'drop'";

describe('what surrounds the data of a CSV file', () => {
  const csv = new FileReader('a.csv');
  const SALES = 'North,10\nSouth,20\n';

  it.each([
    [`${SALES}Total,30\nSource: ledger,`, [['line 4 is a total', DROP]]],
    [
      `${SALES}Total,30\nAverage,15\nMax,20`,
      [
        ['line 4 is a total', DROP],
        ['line 5, "Average"', 'skipFooter: 2'],
      ],
    ],
    [`${SALES}Gesamtergebnis,30`, [['line 4 is a total', DROP]]],
    [`${SALES}合計,30`, [['line 4 is a total', DROP]]],
    [`${SALES},30`, [['line 4 is a total', DROP]]],
    [`Total,30\n${SALES}`, [['line 2 is a total', DROP]]],
    [
      'North,10\nSubtotal,10\nSouth,20\nSubtotal,20\nGrand Total,30',
      [['lines 3, 5, 6 are totals', DROP]],
    ],
    [`${SALES}\nSource: ledger`, [['line 5 has fewer cells', 'skipFooter: 1']]],
    [
      `${SALES}Source: ledger,\n* provisional,\n,`,
      [['line 4, "Source: ledger"', 'skipFooter: 2']],
    ],
    [`,EUR\n${SALES}`, [['line 2 looks like units', 'columns']]],
  ])('is left out of %j', async (body, steps) => {
    expect((await csv.settle(`region,sales\n${body}\n`, steps)).rows).toEqual([
      ['North', 10],
      ['South', 20],
    ]);
  });

  it.each([
    `${SALES}East,30`,
    `${SALES}Total,45`,
    `${SALES},31`,
    `${SALES}East,`,
    'North,1\nSouth,2\n,3\nEast,9',
  ])('is not seen in %j', async body => {
    expect((await csv.read(`region,sales\n${body}\n`)).rows).toHaveLength(
      body.split('\n').length,
    );
  });

  it.each([
    ['keep', 'Total,30', 60],
    ['drop', 'Total,45', 30],
    ['drop', 'East,30', 60],
  ])('follows totalRow: %s for %s', async (totalRow, last, sum) => {
    const { rows } = await csv.read(
      `region,sales\n${SALES}${last}\n`,
      { totalRow },
      'select sum(sales) from t',
    );

    expect(rows).toEqual([[sum]]);
  });

  it.each([
    [
      'a statement with details above it',
      'Account;Everyday\nHolder;Sam Example\n\nDate;Amount\n2027-01-04;10\n2027-01-05;20\n',
      [['line 4 looks like one too', 'skip: 3']],
      [
        ['2027-01-04', 10],
        ['2027-01-05', 20],
      ],
    ],
    [
      'a German statement',
      '"Konto:";"DE00 1234";\n"Kontostand:";"1.234,50 EUR";\n\n"Tag";"Text";"Betrag";\n"04.01.2027";"Miete";"-1.200,00";\n"15.01.2027";"Total Tankstelle";"-45,10";\n',
      [['line 4', 'skip: 3']],
      [
        ['2027-01-04', 'Miete', '-1200.00'],
        ['2027-01-15', 'Total Tankstelle', '-45.10'],
      ],
    ],
    [
      'a statement with a closing balance',
      'Date,Out,Balance\n04 Jan 2027,£12.50,"£1,000.00"\n05 Jan 2027,,"£3,000.00"\nClosing balance,,"£3,000.00"\n',
      [['line 4 has "Closing balance"', 'skipFooter: 1']],
      [
        ['2027-01-04', '12.50', '1000.00'],
        ['2027-01-05', null, '3000.00'],
      ],
    ],
    [
      'open data with years for columns',
      '"Source","Indicators",\n\n"Country","Code","2025",\n"Aruba","AW","..",\n"Namibia","NA","3.5",\n',
      [
        ['line 3', 'skip: 2'],
        ['line 4 has ".."', 'nullValues'],
      ],
      [
        ['Aruba', 'AW', null],
        ['Namibia', 'NA', '3.5'],
      ],
    ],
    [
      'open data with rounded totals for each year',
      'year,area,n\n2025,Total,310.1\n2025,A,100.0\n2025,B,210.0\n2026,Total,33.0\n2026,A,11.0\n2026,B,22.0\n',
      [['lines 2, 5', DROP]],
      [
        [2025, 'A', '100.0'],
        [2025, 'B', '210.0'],
        [2026, 'A', '11.0'],
        [2026, 'B', '22.0'],
      ],
    ],
    [
      'a pivot table with a filter',
      'Region,(All),\n,,\nSum of Sales,Column Labels,\nRow Labels,2026,2027\nNorth,10,5\nSouth,20,\nGrand Total,30,5\n',
      [
        ['line 4', 'skip: 3'],
        ['line 7', DROP],
      ],
      [
        ['North', 10, 5],
        ['South', 20, null],
      ],
    ],
    [
      'a pivot table with subtotals',
      'Region;City;Sales\nN;A;1.000,5\nN;B;20\nN Ergebnis;;1.020,5\nS;C;7\nS Ergebnis;;7\nGesamtergebnis;;1.027,5\n',
      [['lines 4, 6, 7', DROP]],
      [
        ['N', 'A', '1000.5'],
        ['N', 'B', '20.0'],
        ['S', 'C', '7.0'],
      ],
    ],
    [
      'a ledger that balances',
      'a,n\nx,0.1\ny,0.2\nz,-0.3\nTotal,0.0\n',
      [['line 5', DROP]],
      [
        ['x', '0.1'],
        ['y', '0.2'],
        ['z', '-0.3'],
      ],
    ],
    [
      'a rollup',
      'r,c,n\nN,A,10\nN,B,20\nN,,30\nS,C,7\nS,D,8\nS,,15\n,,45\n',
      [['lines 4, 7, 8', DROP]],
      [
        ['N', 'A', 10],
        ['N', 'B', 20],
        ['S', 'C', 7],
        ['S', 'D', 8],
      ],
    ],
    [
      'a product called Total',
      'item,n\nPaste Total,10\nBrush,25\nFloss,7\nTotal,42\n',
      [['line 5 is', DROP]],
      [
        ['Paste Total', 10],
        ['Brush', 25],
        ['Floss', 7],
      ],
    ],
    [
      'a list of addresses',
      'address\nOld Mill\nThe Barn\nHigh Street,Leeds\n12,Park Road\n',
      [['line 4 may not be the header', 'delimiter']],
      [['Old Mill'], ['The Barn'], ['High Street,Leeds'], ['12,Park Road']],
    ],
    ...['\t', ';'].map(delimiter => [
      'two stray quotes',
      'item|qty\n"Classic frame|1\nHook|2\nShelf 24"|3\n'.replaceAll(
        '|',
        delimiter,
      ),
      [['a quote on line 2 joins 3 lines', "quote: 'none'"]],
      [
        ['"Classic frame', 1],
        ['Hook', 2],
        ['Shelf 24"', 3],
      ],
    ]),
    [
      'a cell that starts with a quotation',
      'item\tqty\n"Quoted" start\t1\n',
      [['line 2 has a quote', "quote: 'none'"]],
      [['"Quoted" start', 1]],
    ],
    ['a file that quotes every cell', '"a","b"\n"1",""\n', [], [[1, null]]],
  ])('is settled in %s', async (_, content, steps, rows) => {
    expect(await csv.settle(content, steps)).toMatchObject({ rows });
  });

  it('is refused where subtotals have no label', async () => {
    const content =
      'Row Labels,Sales\nNorth,30\nA,10\nB,20\nSouth,7\nC,7\nGrand Total,37\n';

    expect((await csv.read(content, { totalRow: 'drop' })).failure).toContain(
      'subtotals without a label',
    );
  });
});
