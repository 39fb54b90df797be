import type { Copy } from '../problems';

/** One of the first rows of a file. */
export interface Row {
  /** Trimmed. */
  cells: string[];
  line: number;
}

export interface Header {
  /** Lines above the header, or above the first row if there is none. */
  skip: number;
  hasHeader: boolean;
  /** One for each cell of a row; empty where the header has none. */
  names: string[];
}

/** A CSV file or a sheet as cells of text, below its header. */
export interface Grid {
  file: Copy;
  header: Header;
  /** A table of the rows that are not empty: a rising number `n`, and the cells c0, c1 and so on. */
  rows: string;
  /** The line of the file on which row `n` starts. */
  lineOf(n: number): Promise<number>;
  /** Whether each cell starts with a space that is not data. */
  spaced?: boolean;
  /** The cells, such as c2, in which the format itself has stored a fraction. */
  fractions?: ReadonlySet<string>;
  /** See `TextColumn`. */
  pointIsUsual?: boolean;
}

export interface NamedCell {
  /** Such as c2. */
  cell: string;
  name: string;
}
