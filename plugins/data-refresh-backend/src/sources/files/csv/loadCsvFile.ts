import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { quotedIdentifier, quotedString } from '@duckdb/node-api';
import type { Table } from '../filesSettings';
import type { TableFile } from '../StagedTable';
import { badFile, blameFile, type Workspace } from '../Workspace';
import { findLayout, type Layout } from './findLayout';

const HEAD_BYTES = 256 * 1024;
const MAX_LINE_BYTES = 4 * 1024 ** 2;

export interface CsvPart {
  file: TableFile;
  delimiter: string;
  columns: string[];
  /** A query of its rows, as text. */
  select: string;
}

/** Reads one file strictly, as text. */
export async function loadCsvFile(
  workspace: Workspace,
  file: TableFile,
  table: Table,
): Promise<CsvPart> {
  const head = await text(createReadStream(file.path, { end: HEAD_BYTES }));
  const layout = findLayout(head, table);
  if ('problem' in layout) {
    throw badFile(file, layout.problem);
  }

  const cells = layout.names.map((_, index) => `c${index}`);
  const rows = await workspace
    .keep(
      `FROM read_csv(${quotedString(file.path)},
        columns = {${cells.map(cell => `${cell}: 'VARCHAR'`).join()}},
        auto_detect = false, strict_mode = true, parallel = false,
        header = ${!table.columns}, skip = ${layout.skip},
        delim = ${quotedString(layout.delimiter)}, quote = '"', escape = '"',
        new_line = '\\n', allow_quoted_nulls = false, hive_partitioning = false,
        max_line_size = ${MAX_LINE_BYTES}, buffer_size = ${MAX_LINE_BYTES * 2})
      WHERE trim(concat(${cells.join()})) <> ''`,
    )
    .catch(error => Promise.reject(explain(file, error)));

  const named = await nameCells(workspace, file, rows, layout);
  const select = named.map(
    ({ cell, name }) => `${cell} AS ${quotedIdentifier(name)}`,
  );
  return {
    file,
    delimiter: layout.delimiter,
    columns: named.map(({ name }) => name),
    select: `SELECT ${select.join()} FROM ${rows}`,
  };
}

/** Holds the header against the rows below it. */
async function nameCells(
  workspace: Workspace,
  file: TableFile,
  rows: string,
  { names, skip }: Layout,
): Promise<{ cell: string; name: string }[]> {
  const columns = names.map((name, index) => ({ cell: `c${index}`, name }));
  const isHeader = columns.map(
    ({ cell, name }) =>
      `trim(coalesce(${cell}, ''), ' \ufeff') = ${quotedString(name)}`,
  );
  const [[repeatsHeader, ...hasValues]] = await workspace.rows<boolean[]>(
    `SELECT bool_or(${isHeader.join(' AND ')}),
      ${columns.map(({ cell }) => `bool_or(trim(${cell}) <> '')`).join()}
    FROM ${rows}`,
  );
  if (repeatsHeader && names.length > 1) {
    throw badFile(file, 'its header is repeated among its rows');
  }

  // Spreadsheets pad rows with empty cells, and R and pandas leave the heading
  // of their row labels blank.
  const used = columns
    .filter(({ name }, index) => name || hasValues[index])
    .map(({ cell, name }) => ({
      cell,
      name: !name && cell === 'c0' ? 'column1' : name,
    }));
  const folded = used.map(({ name }) => name.toLowerCase());
  const bad = used.find(
    ({ name }, index) => !name || folded.indexOf(folded[index]) !== index,
  );
  if (bad) {
    const problem = bad.name
      ? `names two columns "${bad.name}"`
      : `has no name for column ${Number(bad.cell.slice(1)) + 1}`;
    throw badFile(
      file,
      `the header on line ${skip + 1} ${problem}. If that line is a title, set the table's skip option to the number of lines above the header`,
    );
  }
  return used;
}

/** DuckDB's own advice names options of its own, such as ignoring errors. */
function explain(file: TableFile, error: Error): Error {
  const line = /CSV Error on Line: (\d+)/.exec(error.message)?.[1];
  if (!line) {
    return blameFile(file, error);
  }
  const counts = /Expected Number of Columns: (\d+) Found: (\d+)/.exec(
    error.message,
  );
  if (counts) {
    const amount = Number(counts[2]) > Number(counts[1]) ? 'more' : 'fewer';
    return badFile(
      file,
      `line ${line} has ${amount} cells than the header's ${counts[1]}. If the header or the delimiter was mistaken, set the table's skip or delimiter option`,
    );
  }
  return badFile(
    file,
    error.message.includes('Maximum line size')
      ? `line ${line} is over 4 MB long`
      : `line ${line} has a quote that is not closed, or not doubled inside a quoted cell`,
  );
}
