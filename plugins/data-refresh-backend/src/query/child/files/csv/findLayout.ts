import { parse } from 'csv-parse/sync';
import type { Table } from '../../../sources/files/filesSettings';
import {
  findHeader,
  ROWS_TO_JUDGE,
  splitTitles,
  type Head,
  type HeaderOptions,
} from '../grid/findHeader';
import type { Header, Row } from '../grid/Grid';
import type { Problem } from '../problems';

const DELIMITERS = [',', ';', '\t', '|'];

export interface Layout extends Header {
  delimiter: string;
  /** Whether each delimiter is followed by a space that is not data. */
  spaced: boolean;
  /** Whether every cell is quoted, so that `""` is how the file writes an empty one. */
  quotesAll: boolean;
}

type Options = HeaderOptions & Pick<Table, 'delimiter' | 'quote'>;

interface Reading extends Head {
  delimiter: string;
  spacedLines: Set<number>;
  /** The lines that have a cell without quotes. */
  bareLines: Set<number>;
}

/**
 * Finds the delimiter and the header in the first lines of a file. DuckDB's own
 * sniffer settles for any reading that parses, even one that drops rows; this
 * returns a problem instead wherever two readings are plausible.
 */
export function findLayout(head: string, options: Options): Layout | Problem {
  const given = options.delimiter ?? (options.format === 'tsv' && '\t');
  const [reading, rival] = (given ? [given] : DELIMITERS)
    .map(delimiter => read(head, delimiter, options))
    .sort((a, b) => agreement(b) - agreement(a));
  const { delimiter, spacedLines, bareLines, table } = reading;

  if (
    !options.columns &&
    rival &&
    agreement(rival) > 0 &&
    agreement(rival) === agreement(reading)
  ) {
    const both = [delimiter, rival.delimiter];
    return {
      problem: `both ${both.map(each => JSON.stringify(each)).join(' and ')} could separate the columns of line ${reading.table[0].line}`,
      fixes: both.map(each => ({
        when: `If it is ${JSON.stringify(each)}`,
        options: { delimiter: each.replace('\t', '\\t') },
      })),
    };
  }
  const header = findHeader(reading, options, delimiter);
  if ('problem' in header) {
    return header;
  }
  const spaced = header.hasHeader && spacedLines.has(header.skip + 1);
  const quotesAll = table.every(({ line }) => !bareLines.has(line));
  return { ...header, delimiter, spaced, quotesAll };
}

function read(head: string, delimiter: string, options: Options): Reading {
  const skip = options.skip ?? 0;
  const rows: Row[] = [];
  const spacedLines = new Set<number>();
  const bareLines = new Set<number>();
  let line = skip + 1;
  parse(head.split('\n').slice(skip).join('\n'), {
    delimiter,
    quote: options.quote !== 'none',
    to: ROWS_TO_JUDGE,
    relax_column_count: true,
    relax_quotes: true,
    // The head may end in the middle of a quoted cell.
    skip_records_with_error: true,
    cast(cell, { quoting }) {
      if (!quoting) {
        bareLines.add(line);
      }
      return cell;
    },
    on_record(cells: string[], { lines }) {
      if (cells.length > 1 && cells.slice(1).every(cell => cell[0] === ' ')) {
        spacedLines.add(line);
      }
      rows.push({ cells: cells.map(cell => cell.trim()), line });
      line = skip + lines + 1;
      return cells;
    },
  });
  return { ...splitTitles(rows, options), delimiter, spacedLines, bareLines };
}

/** How many rows the delimiter splits as it does the first row, or a wider table below a preamble. */
function agreement({ table }: Reading): number {
  const [first = 0, ...others] = table.map(row => row.cells.length);
  const rowsOf = (width: number): number =>
    width > 1 ? table.filter(row => row.cells.length === width).length : 0;
  const last = others.at(-1) ?? 0;
  return rowsOf(first) + (last > first ? rowsOf(last) : 0);
}
