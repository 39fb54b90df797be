// DuckDB parses a JSON number into a double. To keep its digits, each one is
// first turned into a string that starts with U+0001.

const STRING_OR_NUMBER = String.raw`("(?:[^"\\]|\\.)*")|(-?(?:\d[\d.eE+-]*|Infinity)|NaN)`;
const MARKED = String.raw`"\\u0001([^"]*)"`;

/** SQL for a JSON text with its numbers as marked strings. */
export function markNumbers(json: string): string {
  // Control characters cannot occur in JSON, so they can bracket each number.
  const bracketed = `regexp_replace(${json}, '${STRING_OR_NUMBER}', '\\1' || chr(1) || '\\2' || chr(2), 'g')`;
  const numbersOnly = `replace(${bracketed}, chr(1) || chr(2), '')`;
  return `replace(replace(${numbersOnly}, chr(1), '"\\u0001'), chr(2), '"')::JSON`;
}

/** SQL for a JSON text with its numbers as they were written. */
export function unmarkNumbers(json: string): string {
  return `regexp_replace(${json}, '${MARKED}', '\\1', 'g')::JSON`;
}

/** SQL for what a JSON value is: NUMBER, VARCHAR, BOOLEAN, ARRAY or OBJECT. */
export function kindOf(json: string): string {
  return `if(prefix(${json}, '"\\u0001'), 'NUMBER', json_type(${json}))`;
}

/** SQL for the text of a string, boolean or number, as a CSV file with that decimal separator has it. */
export function textOf(json: string, separator = '.'): string {
  const text = `ltrim(${json} ->> '$', chr(1))`;
  return separator === '.'
    ? text
    : `if(prefix(${json}, '"\\u0001'), replace(${text}, '.', ','), ${text})`;
}
