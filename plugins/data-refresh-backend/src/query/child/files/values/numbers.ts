// The ways in which people write numbers. The patterns serve SQL and JavaScript.

import { quotedString } from '@duckdb/node-api';
import { isNullWord } from './nullWords';
import { matches } from './sql';

export const SEPARATORS = ['.', ','] as const;
export type Separator = (typeof SEPARATORS)[number];

// No leading zero: that is a code.
export const WHOLE = String.raw`(0|[1-9]\d*)`;
/** A number as programs write it, without an exponent. */
export const PLAIN = String.raw`-?(${WHOLE}(\.\d+)?|\.\d+)`;
const GROUP_MARKS = "' \u00a0\u202f\u2019";
const MINUS = '[-−–]';

/** Every number that has this decimal separator. */
export function numberPattern(separator: Separator): string {
  const grouped = [...GROUP_MARKS, separator === '.' ? ',' : '.'].map(
    mark => String.raw`[1-9]\d{0,2}([${mark}]\d{3})+`,
  );
  const indian = String.raw`[1-9]\d?(,\d\d)+,\d{3}`;
  const whole = [WHOLE, ...grouped, ...(separator === '.' ? [indian] : [])];
  const fraction = String.raw`[${separator}]\d+`;
  // An exponent needs a sign or a fraction before it: 12E3 is more often a code.
  const exponent = String.raw`${WHOLE}(${fraction}[eE][+-]?|[eE][+-])\d{1,3}`;
  const digits = `((${whole.join('|')})(${fraction})?|${fraction}|${exponent})`;
  return String.raw`(${MINUS}|\+)?${digits}|${digits}-|\(${digits}\)`;
}

/** SQL that rewrites a text which fits `numberPattern`, such as (1.234,5), as -1234.5. */
export function toPlain(text: string, separator: Separator): string {
  const marks = `^[-−–+]|-$|[()${GROUP_MARKS}${separator === '.' ? ',' : '.'}]`;
  const digits = `regexp_replace(${text}, ${quotedString(marks)}, '', 'g')`;
  const negative = matches(text, String.raw`(${MINUS}|\().*|.*-`);
  return `(if(${negative}, '-', '') || replace(${digits}, ',', '.'))`;
}

/** SQL for whether a double holds a plain number: it prints the same digits back. */
export function fitsDouble(plain: string): string {
  const digits = (number: string): string =>
    String.raw`trim(regexp_replace(${number}, '[eE].*|\D', '', 'g'), '0')`;
  const value = `TRY_CAST(${plain} AS DOUBLE)`;
  return `isfinite(${value}) AND ${digits(plain)} = ${digits(`${value}::VARCHAR`)}`;
}

const NUMBER = {
  '.': new RegExp(`^(${numberPattern('.')})$`),
  ',': new RegExp(`^(${numberPattern(',')})$`),
};

export function isNumber(value: string, separator?: Separator): boolean {
  return (separator ? [separator] : SEPARATORS).some(each =>
    NUMBER[each].test(value),
  );
}

const UNIT =
  /[A-Z]{0,2}\p{Sc}\s?|\s?(\p{Sc}|%)(?=\)?$)|\s\p{L}{1,3}\.?$|^(?<code>[A-Z]{3})\s/u;
const CURRENCIES = new Set(Intl.supportedValuesOf('currency'));

/** The unit beside a number, with its space: that of $5, 5 %, 5 kg or EUR 5. */
export function unitOf(value: string): string | undefined {
  const match = UNIT.exec(value);
  const code = match?.groups?.code;
  return match &&
    (!code || CURRENCIES.has(code)) &&
    isNumber(value.replace(match[0], ''))
    ? match[0]
    : undefined;
}

/** Whether a value is like 007, 12a or 10.0.0.1, and not a number with words around it. */
function isCode(value: string): boolean {
  const bare = value.replace(/^\D*[\s<>~≈≤≥]|[\s*.]\D*$/g, '');
  return (
    /\d/.test(value) && !isNullWord(value) && !isNumber(bare) && !unitOf(value)
  );
}

const MAX_UNITS = 3;

/**
 * Whether a column is meant to hold numbers, although `misfits` are not. Half
 * of its values must be numbers. A code among them shows that they are codes
 * too, unless they have the cents or thousands of amounts.
 */
export function meantAsNumbers(sample: string[], misfits: string[]): boolean {
  const half = (test: (value: string) => unknown): boolean =>
    sample.filter(test).length >= sample.length / 2;
  const units = new Set(sample.map(unitOf).filter(Boolean));
  const isAmount = (value: string): boolean =>
    isNumber(value) || (units.size <= MAX_UNITS && !!unitOf(value));
  return [...sample, ...misfits].some(isCode)
    ? half(value => isAmount(value) && /[.,]\d\d\b|,\d{3}\b/.test(value))
    : half(isAmount);
}
