// A number or a date.
const VALUE = /^[-+$€£]?\d[\d.,:/ -]*(T[\d:.+Z-]+)?%?$/;
// Years and months are common headings.
const YEAR_OR_MONTH = /^(19|20)\d\d([-/]\d\d)?$/;

export interface Row {
  /** Trimmed. */
  cells: string[];
  line: number;
}

/** A reason to doubt that a row is the whole header, if there is one. */
export function doubtHeader(
  header: Row,
  above: Row[],
  below: Row[],
): string | undefined {
  const value = header.cells.find(
    cell => VALUE.test(cell) && !YEAR_OR_MONTH.test(cell),
  );
  if (value) {
    return `"${value}" looks like a value`;
  }
  if (header.cells.length === 1 && below[0]?.line > header.line + 1) {
    return 'a blank line follows it';
  }
  // Without numbers below it, the "header" could be a row like any other.
  const title = above.at(-1);
  const setApart =
    !title || title.line < header.line - 1 || title.cells.length > 2;
  if (!setApart && !below.some(hasValue)) {
    return `line ${title.line} could be a header or a title`;
  }
  if (startsWithUnits(below)) {
    return `line ${below[0].line} looks like units or a second header`;
  }
  return undefined;
}

function hasValue(row: Row): boolean {
  return row.cells.some(cell => VALUE.test(cell));
}

/** Whether the first row alone has no value, and has words above numbers. */
function startsWithUnits([first, ...rest]: Row[]): boolean {
  return (
    rest.length > 1 &&
    first.cells.length > 1 &&
    !hasValue(first) &&
    first.cells.some(
      (cell, index) =>
        cell && rest.every(row => VALUE.test(row.cells[index] ?? '')),
    )
  );
}
