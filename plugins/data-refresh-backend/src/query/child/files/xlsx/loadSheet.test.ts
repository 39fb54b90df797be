import { crc32 } from 'node:zlib';
import { FileReader } from '../__testUtils__/FileReader';

jest.setTimeout(60_000);

/** An archive without compression. */
function zip(files: Record<string, string>) {
  const locals = [];
  const directory = [];
  let offset = 0;
  for (const [path, text] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(text)];
    const facts = Buffer.alloc(26);
    facts.writeUInt32LE(crc32(data), 10);
    facts.writeUInt32LE(data.length, 14);
    facts.writeUInt32LE(data.length, 18);
    facts.writeUInt16LE(name.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(offset, 10);
    locals.push(Buffer.from('PK\x03\x04'), facts, name, data);
    directory.push(Buffer.from('PK\x01\x02\0\0'), facts, place, name);
    offset += 30 + name.length + data.length;
  }
  const end = Buffer.alloc(18);
  end.writeUInt16LE(Object.keys(files).length, 4);
  end.writeUInt16LE(Object.keys(files).length, 6);
  end.writeUInt32LE(Buffer.concat(directory).length, 8);
  end.writeUInt32LE(offset, 12);
  return Buffer.concat([
    ...locals,
    ...directory,
    Buffer.from('PK\x05\x06'),
    end,
  ]);
}

const FORMATS = [
  'General',
  'dd/mm/yyyy',
  'dd/mm/yyyy hh:mm',
  '[h]:mm',
  '00000',
];
const formatted = (format, value) => ({
  xml: `s="${FORMATS.indexOf(format)}"><v>${value}</v>`,
});
const formula = (value?) => ({
  xml: `><f>1+1</f>${value === undefined ? '' : `<v>${value}</v>`}`,
});

/** Spelled out, so that the library under test does not also make its input. */
function workbook(sheets, { date1904 = false, merge = '' } = {}) {
  const cell = value => {
    if (typeof value === 'string') {
      return `t="inlineStr"><is><t>${value}</t></is>`;
    }
    return value?.xml ?? (value === null ? '>' : `><v>${value}</v>`);
  };
  const sheet = rows =>
    `<worksheet><sheetData>${rows
      .map(
        (row, r) =>
          `<row r="${r + 1}">${row.map((value, c) => `<c r="${'ABCDEFGH'[c]}${r + 1}" ${cell(value)}</c>`).join('')}</row>`,
      )
      .join(
        '',
      )}</sheetData>${merge && `<mergeCells><mergeCell ref="${merge}"/></mergeCells>`}</worksheet>`;
  const TYPES =
    'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const links = list =>
    `<Relationships>${list.map(([type, target], i) => `<Relationship Id="r${i}" Type="${TYPES}/${type}" Target="${target}"/>`).join('')}</Relationships>`;
  const names = Object.keys(sheets);
  return zip({
    '[Content_Types].xml': '<Types/>',
    '_rels/.rels': links([['officeDocument', 'xl/workbook.xml']]),
    'xl/_rels/workbook.xml.rels': links([
      ...names.map((_, i) => ['worksheet', `s${i}.xml`]),
      ['styles', 'styles.xml'],
    ]),
    'xl/workbook.xml': `<workbook xmlns:r="${TYPES}"><workbookPr date1904="${date1904}"/><sheets>${names.map((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="r${i}"/>`).join('')}</sheets></workbook>`,
    'xl/styles.xml': `<styleSheet><numFmts>${FORMATS.map((code, i) => `<numFmt numFmtId="${164 + i}" formatCode="${code}"/>`).join('')}</numFmts><cellXfs>${FORMATS.map((_, i) => `<xf numFmtId="${164 + i}"/>`).join('')}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      names.map((name, i) => [`xl/s${i}.xml`, sheet(sheets[name])]),
    ),
  });
}

describe('a workbook', () => {
  const xlsx = new FileReader('a.xlsx');
  const SALES = [
    ['North', 10],
    ['South', 20],
  ];
  const HEADER = ['region', 'sales'];

  it.each([false, true])(
    'has exact values (1904 system: %s)',
    async date1904 => {
      const day = date1904 ? 44988 : 46450;
      const row = [
        formatted('dd/mm/yyyy', day),
        formatted('dd/mm/yyyy hh:mm', day + 0.427094907407),
        formatted('[h]:mm', 1.25),
        formatted('00000', 123),
        0.1 + 0.2,
        1.234,
        Number.MAX_SAFE_INTEGER,
        formula(0),
      ];

      expect(
        await xlsx.read(workbook({ a: [[...'abcdefgh'], row] }, { date1904 })),
      ).toEqual({
        types: [
          'date',
          'timestamp',
          'text',
          'text',
          'decimal',
          'decimal',
          'bigint',
          'bigint',
        ],
        rows: [
          [
            '2027-03-04',
            '2027-03-04T10:15:01',
            '30:00:00',
            '00123',
            '0.3',
            '1.234',
            Number.MAX_SAFE_INTEGER,
            0,
          ],
        ],
      });
    },
  );

  it('has titles, totals and notes as a CSV file does', async () => {
    const rows = [
      ['Sales'],
      [],
      HEADER,
      ...SALES,
      ['Total', formula(30)],
      [],
      ['Source: ledger'],
    ];
    const content = workbook({
      Notes: [['Read me'], ['Figures in EUR']],
      Sales: rows.map(row => [null, ...row]),
    });

    expect(
      (await xlsx.settle(content, [['row 6 is a total', 'drop']])).rows,
    ).toEqual(SALES);
  });

  it('needs `sheet` if several hold a table', async () => {
    const content = workbook({
      Old: [HEADER, ['East', 1]],
      New: [HEADER, ...SALES],
    });

    expect(
      (await xlsx.settle(content, [['2 of its sheets', "sheet: 'New'"]])).rows,
    ).toEqual(SALES);
    expect((await xlsx.read(content, { sheet: 2027 })).failure).toBe(
      'a.xlsx has no sheet "2027". Its sheets are: Old, New',
    );
  });

  it.each([
    [
      { xml: 't="e"><f>1/0</f><v>#DIV/0!</v>' },
      'nullValues',
      [
        ['a', '1.234'],
        ['b', null],
      ],
    ],
    [
      '2,5',
      'decimalSeparator',
      [
        ['a', '1.234'],
        ['b', '2.500'],
      ],
    ],
  ])('does not pass over %j among numbers', async (value, fix, rows) => {
    const content = workbook({ a: [HEADER, ['a', 1.234], ['b', value]] });

    expect((await xlsx.settle(content, [['row 3 has', fix]])).rows).toEqual(
      rows,
    );
  });

  it('repeats a merged label', async () => {
    const content = workbook(
      { a: [HEADER, ['North', 10], [null, 20]] },
      { merge: 'A2:A3' },
    );

    expect((await xlsx.read(content)).rows).toEqual([
      ['North', 10],
      ['North', 20],
    ]);
  });

  it.each([
    ['cell B2 has no saved value', workbook({ a: [HEADER, ['a', formula()]] })],
    ['is damaged', workbook({ a: [HEADER, ...SALES] }).subarray(0, 900)],
    ['over 5 MB', Buffer.alloc(5 * 1024 ** 2 + 1)],
  ])('is refused: %s', async (cause, content) => {
    expect((await xlsx.read(content)).failure).toContain(cause);
  });
});
