import { quotedString } from '@duckdb/node-api';
import type { ColumnType, Table } from '../../../sources/files/filesSettings';
import type { DateForm } from './dates';
import { matches, type TextSql } from './sql';
import { parseZoned } from './zones';

/** A way to turn text into a date or a time. */
export interface Conversion {
  type: ColumnType;
  form: DateForm;
  fits: TextSql;
  convert: TextSql;
}

const DATE = String.raw`\d{4}-\d\d-\d\d`;
const TIME = String.raw`[T ]\d\d:\d\d(:\d\d(\.\d{1,6}0*)?)?`;
const OFFSET = String.raw`(Z|[+-]\d\d(:?\d\d)?)`;
const ISO: DateForm = { formats: ['%Y-%m-%d'] };

function cast(type: ColumnType, pattern: string): Conversion {
  return {
    type,
    form: ISO,
    fits: text =>
      `${matches(text, pattern)} AND TRY_CAST(${text} AS ${type}) IS NOT NULL`,
    convert: text => `${text}::${type}`,
  };
}

export const ISO_CONVERSIONS = [
  cast('date', DATE),
  cast('timestamp', `${DATE}(${TIME})?`),
  cast('timestamptz', `${DATE}${TIME}${OFFSET}`),
];

const TIMES = [
  '%H:%M:%S',
  '%H:%M',
  '%I:%M:%S %p',
  '%I:%M %p',
  '%I:%M%p',
  '%H:%M:%S.%f',
];

/** The conversions of a form, the narrowest first. A time may follow any date. */
export function conversionsOf(
  form: DateForm,
  sample: string[],
  table: Table,
): Conversion[] {
  function parsed(type: ColumnType, formats: string[]): Conversion {
    const parse: TextSql = text =>
      formats[0].includes('%Z')
        ? parseZoned(text, formats, table)
        : `try_strptime(${text}, [${formats.map(quotedString).join()}])`;
    return {
      type,
      form,
      // %Y would take the 27 of 03/04/27 for the year 27.
      fits: text => `year(${parse(text)}) >= 1000`,
      convert: text => `${parse(text)}::${type}`,
    };
  }

  const { formats } = form;
  if (/%-?[HI]/.test(formats[0])) {
    const zoned = /%[zZ]/.test(formats[0]);
    return [parsed(zoned ? 'timestamptz' : 'timestamp', formats)];
  }
  const glue = /(T|, )\d\d?:/.exec(sample.join('\n'))?.[1] ?? ' ';
  const timed = formats.flatMap(date => TIMES.map(time => date + glue + time));
  return [
    parsed('date', formats),
    parsed('timestamp', [...timed, ...formats]),
    parsed(
      'timestamptz',
      timed.flatMap(format => [`${format} %Z`, `${format}%Z`]),
    ),
  ];
}
