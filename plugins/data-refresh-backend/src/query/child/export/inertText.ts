// The start of a cell that a spreadsheet would run, unless it is a number.
export const FORMULA = /^(\s*[=+\-@]|[\t\r])/;
export const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;

/** Gives text that a spreadsheet would run a leading apostrophe. */
export function inertText(text: string): string {
  return FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
}
