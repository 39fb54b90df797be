import fc from 'fast-check';
import { DateTime } from 'luxon';

// A column is how its cells are written, and the values that they stand for.

const text = fc.oneof(
  fc.constantFrom('Lisbon', 'São Paulo', '東京', "O'Neil", '5" nail', 'a, b'),
  fc
    .string({
      unit: fc.constantFrom(...'ab é😀,;|\t"\'\\\n#=-1'),
      maxLength: 8,
    })
    .map(tail => `x${tail}`),
);

function numbers([group, point, negative]) {
  const written = ({ whole, cents, isNegative }) => {
    const digits = `${`${whole}`.replace(/\B(?=(\d{3})+$)/g, group)}${cents && point}${cents}`;
    return isNegative ? negative.replace('n', digits) : digits;
  };
  return fc
    .record({
      whole: fc.oneof(fc.bigInt(1n, 9999n), fc.bigInt(1n, 10n ** 24n)),
      cents: fc.constantFrom('', '5', '25', '07', '1234'),
      isNegative: fc.boolean(),
    })
    .map(number => ({
      written: written(number),
      value: `${number.isNegative ? '-' : ''}${number.whole}${number.cents && '.'}${number.cents}`,
    }));
}

function times(format) {
  return fc.noBias(fc.nat(2_000_000_000)).map(seconds => {
    const time = DateTime.fromSeconds(seconds, { zone: 'utc', locale: 'en' });
    return {
      written: time.toFormat(format),
      value: time.toFormat(`yyyy-MM-dd${/ss/.test(format) ? ' HH:mm:ss' : ''}`),
    };
  });
}

const asWritten = cells => cells.map(written => ({ written }));

const KINDS = [
  asWritten(text),
  asWritten(text),
  asWritten(fc.nat(999).map(code => `00${code}`)),
  fc.boolean().map(is => ({ written: `${is}`.toUpperCase(), value: `${is}` })),
  ...[
    ['', '.', '-n'],
    ['', ',', '-n'],
    [',', '.', '(n)'],
    [',', '.', 'n-'],
    [' ', ',', '-n'],
    ["'", '.', '-n'],
  ].map(numbers),
  ...[
    'yyyy-MM-dd',
    'dd/MM/yyyy',
    'M/d/yyyy',
    'dd.MM.yyyy',
    'd MMM yyyy',
    'cccc, MMMM d, yyyy',
    "yyyy-MM-dd'T'HH:mm:ss",
    'M/d/yyyy h:mm:ss a',
  ].map(times),
];

const NAMES = ['name', 'Net amount', 'größe', 'a"b', 'select', 'x.y', 'c0'];

/** Names and rows of cells. The first column numbers the rows, so none is empty. */
export const anyTable = fc
  .record({
    kinds: fc.array(fc.noBias(fc.nat(KINDS.length - 1)), {
      minLength: 1,
      maxLength: 4,
    }),
    names: fc.shuffledSubarray(NAMES, { minLength: 4 }),
  })
  .chain(({ kinds, names }) =>
    fc
      .array(
        fc.tuple(...kinds.map(kind => fc.option(KINDS[kind], { freq: 8 }))),
        {
          minLength: 1,
          maxLength: 8,
        },
      )
      .map(rows => ({
        names: ['id', ...names.slice(0, kinds.length)],
        rows: rows.map((cells, n) => [
          { written: `${n + 1}`, value: `${n + 1}` },
          ...cells,
        ]),
      })),
  );

export const anyDialect = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t', '|'),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  quotesAll: fc.boolean(),
  title: fc.constantFrom('', '', 'Sales by "region"\n\n'),
  ending: fc.constantFrom('', '\n', '\n\n \n'),
  encoding: fc.constantFrom('utf8', 'utf8 with a BOM', 'utf16le with a BOM'),
});

export function toCsv({ names, rows }, dialect) {
  const { delimiter, quotesAll, title = '', ending = '\n' } = dialect;
  const quote = cell =>
    quotesAll || /["\n]/.test(cell) || cell.includes(delimiter)
      ? `"${cell.replaceAll('"', '""')}"`
      : cell;
  const lines = [
    names,
    ...rows.map(row => row.map(cell => cell?.written ?? '')),
  ].map(cells => cells.map(quote).join(delimiter));
  const [encoding, bom] = (dialect.encoding ?? 'utf8').split(' ');
  const content = `${bom ? '\ufeff' : ''}${title}${lines.join('\n')}${ending}`;
  return Buffer.from(content.replaceAll('\n', dialect.lineEnd), encoding);
}

export function toJson({ names, rows }, isArray) {
  const objects = rows.map(row =>
    JSON.stringify(
      Object.fromEntries(
        names.map((name, n) => [name, row[n]?.written ?? null]),
      ),
    ),
  );
  return isArray ? `[${objects.join(',\n')}]` : objects.join('\n');
}
