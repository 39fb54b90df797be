// The ways in which people write dates.

import once from 'lodash/once';

export type DateOrder = 'day-first' | 'month-first';

/** One way to read a date. */
export interface DateForm {
  /** `strptime` formats. The first is the one that messages show. */
  formats: string[];
  /** Set where the other order would give a date too. */
  order?: DateOrder;
  /** Taken when both orders fit. */
  usual?: boolean;
  /** It would be a guess, so it is only offered. */
  needsConsent?: boolean;
}

const END = String.raw`(?=$|(?:T|,? )\d\d?:\d\d)`;
const shape = (pattern: string): RegExp => new RegExp(`^${pattern}${END}`, 'u');

const YEAR_FIRST = shape(String.raw`\d{4}([-/.])\d\d?\1\d\d?`);
const YEAR_LAST = shape(String.raw`\d\d?([-/]|\. ?)\d\d?\1\d{4}`);
const SHORT_YEAR = shape(String.raw`(?:\d\d?(/)\d\d?/|\d\d([-.])\d\d\2)\d\d`);
const DAY_AND_NAME = shape(
  String.raw`\d\d?(\.? |[-/])(\p{L}{3,12})(\.?,? |[-/])(\d{4}|\d\d)`,
);
const NAME_AND_DAY = shape(String.raw`(\p{L}{3,12})(\.? )\d\d?(,? )\d{4}`);

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)([a-z]*day)?(,? )/i;

const monthNames = once(() => {
  const names = [
    'en',
    'en-GB',
    'de',
    'es',
    'fr',
    'it',
    'nl',
    'pt',
    'sv',
  ].flatMap(locale =>
    (['short', 'long'] as const).flatMap(month => {
      const { format } = new Intl.DateTimeFormat(locale, { month });
      return Array.from({ length: 12 }, (_, index) =>
        format(Date.UTC(2000, index, 15)),
      );
    }),
  );
  return new Set(names.map(name => name.toLowerCase().replace('.', '')));
});

function named(month: string, format: string): DateForm[] {
  const formats = [format, format.replace('%b', '%B')];
  return monthNames().has(month.toLowerCase())
    ? [{ formats, needsConsent: format.includes('%y') }]
    : [];
}

/** The readings that a value's shape allows, whether or not they give a real date. */
export function formsOf(value: string): DateForm[] {
  const joined = (mark: string, ...parts: string[]): string[] => [
    parts.map(part => `%${part}`).join(mark),
  ];
  let match = WEEKDAY.exec(value);
  if (match) {
    const [weekday, isLong, gap] = match;
    return formsOf(value.slice(weekday.length)).map(form => ({
      ...form,
      formats: form.formats.map(each => `${isLong ? '%A' : '%a'}${gap}${each}`),
    }));
  }
  match = YEAR_FIRST.exec(value);
  if (match) {
    return [{ formats: joined(match[1], ...'Ymd') }];
  }
  match = YEAR_LAST.exec(value);
  if (match) {
    const [, mark] = match;
    return [
      // No country writes the month first with dots.
      {
        formats: joined(mark, ...'dmY'),
        order: 'day-first',
        usual: mark.startsWith('.'),
      },
      { formats: joined(mark, ...'mdY'), order: 'month-first' },
    ];
  }
  match = SHORT_YEAR.exec(value);
  if (match) {
    const mark = match[1] ?? match[2];
    return ['dmy', 'mdy', 'ymd'].map(order => ({
      formats: joined(mark, ...order),
      needsConsent: true,
    }));
  }
  match = DAY_AND_NAME.exec(value);
  if (match) {
    const [, first, month, second, year] = match;
    return named(
      month,
      `%d${first}%b${second}${year.length > 2 ? '%Y' : '%y'}`,
    );
  }
  match = NAME_AND_DAY.exec(value);
  return match ? named(match[1], `%b${match[2]}%d${match[3]}%Y`) : [];
}

/** The order that a `strptime` format declares. */
export function orderOf(format: string): DateOrder | undefined {
  const first = /^(?:%[aA],? )?%-?([dm])/.exec(format)?.[1];
  return first
    ? ({ d: 'day-first', m: 'month-first' } as const)[first]
    : undefined;
}
