import type { Table } from '../../../sources/files/filesSettings';
import { lineWord, quoted, type Fix, type Problem } from '../problems';
import { isNullWord } from '../values/nullWords';
import type { Header, Row } from './Grid';

export const ROWS_TO_JUDGE = 200;
const MAX_PREAMBLE_ROWS = 30;

// A number or a date.
const VALUE = /^[-+$€£]?\d[\d.,:/ -]*(T[\d:.+Z-]+)?%?$/;
// Years and months are common headings.
const YEAR_OR_MONTH = /^(19|20)\d\d([-/]\d\d)?$/;

export type HeaderOptions = Pick<Table, 'format' | 'skip' | 'columns'>;

export interface Head {
  titles: Row[];
  /** From the likely header on. */
  table: Row[];
}

export function isValue(cell: string): boolean {
  return VALUE.test(cell);
}

/** Divides the first rows below the table's `skip`, and leaves out the empty ones. */
export function splitTitles(rows: Row[], options: HeaderOptions): Head {
  const used = rows.filter(row => filled(row) > 0);
  // If every row could be a title, the table has one column.
  const start =
    options.skip === undefined && !options.columns
      ? Math.max(
          0,
          used.findIndex(row => !couldBeTitle(row)),
        )
      : 0;
  return { titles: used.slice(0, start), table: used.slice(start) };
}

/** A title fills one cell; so does the header of labelled values, `,amount`. */
function couldBeTitle(row: Row): boolean {
  return filled(row) === 1 && !(row.cells.length === 2 && row.cells[1]);
}

function filled(row: Row): number {
  return row.cells.filter(Boolean).length;
}

/** Finds the header, or a problem wherever two readings are plausible. */
export function findHeader(
  head: Head,
  options: HeaderOptions,
  delimiter?: string,
): Header | Problem {
  const [header] = head.table;
  if (options.columns) {
    const { skip = 0, columns: names } = options;
    return { skip, hasHeader: false, names };
  }
  if (!header) {
    return { problem: 'it has no header row', fixes: [] };
  }
  const word = lineWord(options);
  const doubt =
    options.skip === undefined && doubtHeader(head, word, delimiter);
  return doubt
    ? {
        problem: `${word} ${header.line} may not be the header, as ${doubt.problem}`,
        fixes: doubt.fixes,
      }
    : { skip: header.line - 1, hasHeader: true, names: header.cells };
}

/** Names that the `columns` option accepts, as close to a header's as they can be. */
export function usableNames(cells: string[]): string[] {
  const folded = cells.map(cell => cell.toLowerCase());
  return cells.map((cell, index) =>
    cell && folded.indexOf(folded[index]) === index
      ? cell
      : `${cell || 'column'}${index + 1}`,
  );
}

function doubtHeader(
  { titles, table: [header, ...below] }: Head,
  word: string,
  delimiter?: string,
): Problem | undefined {
  const headerAt = ({ line }: Row): Fix => ({
    when: `If ${word} ${line} is the header`,
    options: { skip: line - 1 },
  });
  const oneColumn: Fix[] =
    titles.length > 0 && delimiter && delimiter !== '\t'
      ? [
          {
            when: 'If the file has one column',
            options: { skip: titles[0].line - 1, delimiter: '\\t' },
          },
        ]
      : [];

  const later = findLaterHeader(header, below);
  if (later && later === below[0] && reach(later) <= reach(header)) {
    const asUnits = {
      when: `If ${word} ${later.line} holds units`,
      options: { skip: later.line, columns: usableNames(header.cells) },
    };
    const fixes = [asUnits, headerAt(later)];
    return {
      problem: `${word} ${later.line} looks like units or a second header`,
      fixes: [
        ...(filled(later) > filled(header) ? fixes.reverse() : fixes),
        headerAt(header),
      ],
    };
  }
  if (later) {
    return {
      problem: `${word} ${later.line} looks like one too`,
      fixes: [headerAt(later), headerAt(header)],
    };
  }
  const value = header.cells.find(cell => !isHeading(cell));
  if (value) {
    const columns = usableNames(header.cells.map(() => ''));
    return {
      problem: `${quoted(value)} looks like a value`,
      fixes: [
        {
          when: 'If there is no header, with names of your choice',
          options: { skip: header.line - 1, columns },
        },
        headerAt(header),
        ...oneColumn,
      ],
    };
  }
  if (header.cells.length === 1 && below[0]?.line > header.line + 1) {
    return {
      problem: `a blank ${word} follows it`,
      fixes: [headerAt(below[0]), headerAt(header)],
    };
  }

  const title = titles.at(-1);
  if (!title || title.line < header.line - 1 || title.cells.length > 2) {
    return undefined;
  }
  // Without numbers below it, the "header" could be a row like any other. So it
  // could in a list of names or addresses, of which some hold a comma.
  const couldBeList = delimiter === ',' && header.cells.length === 2;
  const clear = couldBeList
    ? titles.length === 1 &&
      below.length > 1 &&
      header.cells.some((_, index) => holdsValues(below, index))
    : below.some(row => row.cells.some(isValue));
  return clear
    ? undefined
    : {
        problem: `${word} ${title.line} could be a header or a title`,
        fixes:
          titles.length > below.length
            ? [...oneColumn, headerAt(header)]
            : [headerAt(header), ...oneColumn],
      };
}

function isHeading(cell: string): boolean {
  return !isValue(cell) || YEAR_OR_MONTH.test(cell);
}

/** The number of cells up to the last that is filled. */
function reach(row?: Row): number {
  return row ? row.cells.map(Boolean).lastIndexOf(true) + 1 : 0;
}

function holdsValues(rows: Row[], index: number): boolean {
  const cells = rows
    .map(row => row.cells[index])
    .filter(cell => cell && !isNullWord(cell));
  return cells.filter(isValue).length > cells.length * 0.7;
}

/** The last row near the top that has only headings, and that starts a table of its own. */
function findLaterHeader(header: Row, below: Row[]): Row | undefined {
  const starts = below.slice(0, MAX_PREAMBLE_ROWS).filter((row, index) => {
    const { cells, line } = row;
    const repeats = cells.join() === header.cells.join();
    if (repeats || cells.length < 2 || !cells.every(isHeading)) {
      return false;
    }
    const above = [header, ...below.slice(0, index)];
    const rest = below.slice(index + 1);
    const wordsAboveValues = cells.filter(
      (cell, column) =>
        cell &&
        !isValue(cell) &&
        !isNullWord(cell) &&
        holdsValues(rest, column),
    ).length;
    const width = Math.max(...above.map(reach));
    if (reach(row) > width && reach(rest[0]) > width) {
      return true;
    }
    if (index === 0) {
      const mayBeData = rest.length < 2 || cells.some(isValue);
      if (!mayBeData && wordsAboveValues > 0) {
        return true;
      }
    }
    const afterBlank = line > above[index].line + 1 && filled(row) > 1;
    return wordsAboveValues >= (afterBlank ? 1 : 2);
  });
  return starts.at(-1);
}
