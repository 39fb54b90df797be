import { quotedString } from '@duckdb/node-api';
import type { ColumnType, Table } from '../../sources/files/filesSettings';

export type ValueOptions = Pick<
  Table,
  'dateFormat' | 'timestampFormat' | 'decimalSeparator'
>;

/** The room that a column of decimals needs. */
export interface Digits {
  precision: number;
  scale: number;
}

/** A way to turn text into a typed value. Both functions take and give SQL. */
export interface Conversion {
  type: ColumnType;
  /** Whether the text converts with nothing lost and nothing guessed. */
  fits(text: string): string;
  convert(text: string, digits: Digits): string;
}

const DATE = String.raw`\d{4}-\d\d-\d\d`;
const TIME = String.raw`[T ]\d\d:\d\d(:\d\d(\.\d{1,6}0*)?)?`;
const OFFSET = String.raw`(Z|[+-]\d\d(:?\d\d)?)`;
// No leading zero and no plus: those are codes and telephone numbers.
const WHOLE = String.raw`(0|[1-9]\d*)`;

/** `trim` decodes every character, so it is skipped where it would do nothing. */
export function trimmed(text: string): string {
  return `if(prefix(${text}, ' ') OR suffix(${text}, ' '), trim(${text}), ${text})`;
}

export function matches(text: string, pattern: string): string {
  return `regexp_full_match(${text}, ${quotedString(pattern)})`;
}

/** The conversions to try, the narrowest first. */
export function conversions(options: ValueOptions): Conversion[] {
  const number = (text: string): string => plainNumber(text, options);
  const cast = (type: ColumnType, pattern: string): Conversion => ({
    type,
    fits: text =>
      `${matches(text, pattern)} AND TRY_CAST(${text} AS ${type}) IS NOT NULL`,
    convert: text => `${text}::${type}`,
  });

  return [
    cast('boolean', '(?i)true|false'),
    {
      type: 'bigint',
      fits: text => cast('bigint', `-?${WHOLE}`).fits(number(text)),
      convert: text => `${number(text)}::BIGINT`,
    },
    {
      type: 'decimal',
      fits: text =>
        matches(number(text), String.raw`-?(${WHOLE}(\.\d+)?|\.\d+)`),
      // Parsing 18 digits is far quicker, but arithmetic on them soon overflows.
      convert: (text, { precision, scale }) =>
        `${number(text)}::DECIMAL(${precision <= 18 ? 18 : 38}, ${scale})::DECIMAL(38, ${scale})`,
    },
    {
      type: 'double',
      fits: text => fitsDouble(number(text)),
      convert: text => `${number(text)}::DOUBLE`,
    },
    ...[options.dateFormat, options.timestampFormat].flatMap(format =>
      format ? [formatted(format)] : [],
    ),
    cast('date', DATE),
    cast('timestamp', `${DATE}(${TIME})?`),
    cast('timestamptz', `${DATE}${TIME}${OFFSET}`),
  ];
}

/** Rewrites 1.234,56 or 1,234.56 as 1234.56, once the separator is declared. */
export function plainNumber(text: string, options: ValueOptions): string {
  const point = options.decimalSeparator;
  if (!point) {
    return text;
  }
  const group = `[${point === ',' ? '.' : ','}' \u00a0\u202f\u2019]`;
  const whole = String.raw`\d*|[1-9]\d{0,2}(${group}\d{3})+`;
  const shape = String.raw`-?(${whole})([${point}]\d+)?([eE][+-]?\d+)?`;
  const ungrouped = `regexp_replace(${text}, ${quotedString(group)}, '', 'g')`;
  return `if(${matches(text, shape)}, replace(${ungrouped}, ',', '.'), '')`;
}

/** A double holds a number if it prints the same digits back. */
function fitsDouble(text: string): string {
  const digits = (number: string): string =>
    String.raw`trim(regexp_replace(${number}, '[eE].*|\D', '', 'g'), '0')`;
  // An exponent needs a sign or a point before it: 12E3 is more often a code.
  const shape = String.raw`-?${WHOLE}(\.\d+([eE][+-]?\d{1,3})?|[eE][+-]\d{1,3})?`;
  const value = `TRY_CAST(${text} AS DOUBLE)`;
  return `${matches(text, shape)} AND isfinite(${value})
    AND ${digits(text)} = ${digits(`${value}::VARCHAR`)}`;
}

function formatted(format: string): Conversion {
  const timestamp = /%[zZ]/.test(format) ? 'timestamptz' : 'timestamp';
  const type = /%-?[HI]/.test(format) ? timestamp : 'date';
  const parse = (text: string): string =>
    `try_strptime(${text}, ${quotedString(format)})`;
  return {
    type,
    // %Y would take the 27 of 03/04/27 for the year 27.
    fits: text => `year(${parse(text)}) >= 1000`,
    convert: text => `${parse(text)}::${type}`,
  };
}
