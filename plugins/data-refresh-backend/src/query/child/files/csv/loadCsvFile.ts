import { createReadStream } from 'node:fs';
import { truncate } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { quotedString } from '@duckdb/node-api';
import { isValue } from '../grid/findHeader';
import type { Grid } from '../grid/Grid';
import { badFile, type Copy } from '../problems';
import type { Workspace } from '../Workspace';
import { findLayout, type Layout } from './findLayout';
import { findLine, lastLines } from './lines';
import { findRaggedRow, NO_QUOTES, parseRows } from './parseRows';

const HEAD_BYTES = 256 * 1024;
const MAX_ROWS_TO_DOUBT = 100;

/** Reads one file strictly, as text. */
export async function loadCsvFile(
  workspace: Workspace,
  file: Copy,
): Promise<Grid> {
  const head = await text(createReadStream(file.path, { end: HEAD_BYTES }));
  const layout = findLayout(head, file.table);
  if ('problem' in layout) {
    throw badFile(file, layout.problem, layout.fixes);
  }
  const { delimiter, names, skip, hasHeader, spaced } = layout;
  await cutFooter(file, delimiter);
  const rows = await parseRows(workspace, file, head, layout);
  const cells = names.map((_, index) => `c${index}`);

  // DuckDB numbers rows, and a row may take several lines or follow blank ones.
  async function lineOf(n: number): Promise<number> {
    const [[continued]] = await workspace.rows<[number]>(
      `SELECT coalesce(sum(len(regexp_extract_all(concat_ws('"', ${cells.join()}, ''), '\\n[^\\n]'))), 0)::INTEGER
       FROM ${rows} WHERE n < ${n} AND (${hasLineBreak(cells)})`,
    );
    const headerLines = hasHeader ? names.join('"').split(/\n+/).length : 0;
    return findLine(file.path, skip, headerLines + n + continued);
  }

  const ragged = await findRaggedRow(workspace, file, layout);
  if (ragged) {
    throw badFile(
      file,
      `line ${await lineOf(ragged.n)} has ${ragged.isLonger ? 'more' : 'fewer'} cells than the other rows, so its values may be in the wrong columns. Mend the line`,
    );
  }

  const grid = {
    file,
    header: layout,
    rows,
    lineOf,
    spaced,
    // Where the comma marks fractions, files have another delimiter.
    pointIsUsual: delimiter === ',' && names.length > 1,
  };
  if (!file.table.quote && names.length > 1) {
    await doubtQuotes(workspace, grid, layout, cells);
  }
  return grid;
}

function hasLineBreak(cells: string[]): string {
  return cells.map(cell => `contains(${cell}, chr(10))`).join(' OR ');
}

async function cutFooter(file: Copy, delimiter: string): Promise<void> {
  const { skipFooter } = file.table;
  if (skipFooter) {
    const lines = await lastLines(file.path, delimiter);
    if (lines.length <= skipFooter) {
      throw badFile(file, 'it is too short for its skipFooter option');
    }
    await truncate(file.path, lines[lines.length - skipFooter].start);
  }
}

/**
 * In a file that does not quote its cells, two stray quotes swallow the rows
 * between them. Each line of the resulting cell then looks like a whole row.
 */
async function doubtQuotes(
  workspace: Workspace,
  { file, rows, lineOf }: Grid,
  { delimiter }: Layout,
  cells: string[],
): Promise<void> {
  const joined = cells.map(cell => `coalesce(${cell}, '')`).join();
  const suspects = await workspace.rows<[bigint, string]>(
    `SELECT n, concat_ws(${quotedString(delimiter)}, ${joined}) FROM ${rows}
     WHERE ${hasLineBreak(cells)} LIMIT ${MAX_ROWS_TO_DOUBT}`,
  );
  for (const [n, row] of suspects) {
    const lines = row.split(/\n+/).map(line => line.split(delimiter));
    // Ordinary text holds no tabs. It does hold the other delimiters.
    const alike =
      delimiter === '\t' ||
      cells.some((_, index) => lines.every(line => isValue(line[index] ?? '')));
    if (alike && lines.every(line => line.length === cells.length)) {
      throw badFile(
        file,
        `a quote on line ${await lineOf(Number(n))} joins ${lines.length} lines that each look like a row`,
        [NO_QUOTES, { when: 'If they are one row', options: { quote: '"' } }],
      );
    }
  }
}
