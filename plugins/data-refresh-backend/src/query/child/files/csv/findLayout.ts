import { parse } from 'csv-parse/sync';
import type { Table } from '../../../sources/files/filesSettings';
import { doubtHeader, type Row } from './doubtHeader';

const DELIMITERS = [',', ';', '\t', '|'];
const ROWS_TO_JUDGE = 200;

export interface Layout {
  delimiter: string;
  /** Lines above the header, or above the first row if there is none. */
  skip: number;
  hasHeader: boolean;
  /** One for each cell of a row; empty where the header has none. */
  names: string[];
  /** Whether each delimiter is followed by a space that is not data. */
  spaced?: boolean;
}

type Options = Pick<Table, 'format' | 'skip' | 'delimiter' | 'columns'>;
type SpacedRow = Row & { spaced: boolean };
type Reading = { delimiter: string; above: Row[]; table: SpacedRow[] };

/**
 * Finds the delimiter and the header in the first lines of a file. DuckDB's own
 * sniffer settles for any reading that parses, even one that drops rows; this
 * returns a problem instead wherever two readings are plausible.
 */
export function findLayout(
  head: string,
  options: Options,
): Layout | { problem: string } {
  const given = options.delimiter ?? (options.format === 'tsv' && '\t');
  const [reading, rival] = (given ? [given] : DELIMITERS)
    .map(delimiter => read(head, delimiter, options))
    .sort((a, b) => agreement(b) - agreement(a));
  const { delimiter, above, table } = reading;
  const [header, ...rows] = table;

  if (options.columns) {
    const { skip = 0, columns: names } = options;
    return { delimiter, skip, hasHeader: false, names };
  }
  if (!header) {
    return { problem: 'it has no header row' };
  }
  if (
    rival &&
    agreement(rival) > 0 &&
    agreement(rival) === agreement(reading)
  ) {
    return {
      problem: `both ${JSON.stringify(delimiter)} and ${JSON.stringify(rival.delimiter)} could separate its columns. Set the table's delimiter option`,
    };
  }
  const doubt = options.skip === undefined && doubtHeader(header, above, rows);
  if (doubt) {
    return {
      problem: `line ${header.line} may not be the header, as ${doubt}. Set the table's skip option to the number of lines above the header, or skip to the first row and name the columns with the columns option`,
    };
  }
  const { line, cells, spaced } = header;
  return { delimiter, skip: line - 1, hasHeader: true, names: cells, spaced };
}

function read(head: string, delimiter: string, options: Options): Reading {
  const skip = options.skip ?? 0;
  const rows: SpacedRow[] = [];
  let line = skip + 1;
  parse(head.split('\n').slice(skip).join('\n'), {
    delimiter,
    to: ROWS_TO_JUDGE,
    relax_column_count: true,
    relax_quotes: true,
    // The head may end in the middle of a quoted cell.
    skip_records_with_error: true,
    on_record(cells: string[], { lines }) {
      const spaced =
        cells.length > 1 && cells.slice(1).every(cell => cell[0] === ' ');
      rows.push({ cells: cells.map(cell => cell.trim()), line, spaced });
      line = skip + lines + 1;
      return cells;
    },
  });

  const used = rows.filter(row => filled(row) > 0);
  // If every row could be a title, the table has one column.
  const start =
    options.skip === undefined && !options.columns
      ? Math.max(
          0,
          used.findIndex(row => !couldBeTitle(row)),
        )
      : 0;
  return { delimiter, above: used.slice(0, start), table: used.slice(start) };
}

/** A title fills one cell; so does the header of labelled values, `,amount`. */
function couldBeTitle(row: Row): boolean {
  return filled(row) === 1 && !(row.cells.length === 2 && row.cells[1]);
}

function filled(row: Row): number {
  return row.cells.filter(Boolean).length;
}

/** How many rows the delimiter splits as it does the header. */
function agreement({ table }: Reading): number {
  const width = table[0]?.cells.length ?? 0;
  return width > 1 ? table.filter(row => row.cells.length === width).length : 0;
}
