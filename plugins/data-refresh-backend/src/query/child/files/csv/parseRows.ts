import { appendFile, writeFile } from 'node:fs/promises';
import { quotedString } from '@duckdb/node-api';
import { footerFix, MAX_FOOTER_ROWS } from '../grid/footer';
import { badFile, blameFile, type Copy, type Fix } from '../problems';
import type { Workspace } from '../Workspace';
import type { Layout } from './findLayout';
import { lastLines, lineTooLong, MAX_LINE_MB } from './lines';

export const NO_QUOTES: Fix = {
  when: 'If quotes are ordinary characters in this file',
  options: { quote: 'none' },
};

function quoteOf({ table }: Copy): string {
  return table.quote === 'none' ? '' : '"';
}

function readCsv(
  file: Copy,
  { delimiter, skip, hasHeader }: Layout,
  cells: string[],
  options: string,
): string {
  const quote = quoteOf(file);
  const maxLineSize = MAX_LINE_MB * 1024 ** 2;
  return `read_csv(${quotedString(file.path)},
    columns = {${cells.map(cell => `${cell}: 'VARCHAR'`).join()}},
    auto_detect = false, strict_mode = true, parallel = false,
    header = ${hasHeader}, skip = ${skip},
    delim = ${quotedString(delimiter)}, quote = '${quote}', escape = '${quote}',
    new_line = '\\n', hive_partitioning = false,
    max_line_size = ${maxLineSize}, buffer_size = ${maxLineSize * 2}, ${options})`;
}

function isFilled(cells: string[]): string {
  return `regexp_matches(concat(${cells.join()}), '[^ ]')`;
}

/** Has DuckDB parse our copy of a file strictly, as text. Resolves to the `rows` of a `Grid`. */
export async function parseRows(
  workspace: Workspace,
  file: Copy,
  head: string,
  layout: Layout,
): Promise<string> {
  const { names, delimiter, skip, quotesAll } = layout;
  const quote = quoteOf(file);
  // DuckDB parses quotes even in skipped lines, so those lines are wiped.
  const wiped = head
    .split('\n', skip)
    .map(line => '-'.repeat(Buffer.byteLength(line)));
  await writeFile(file.path, wiped.join('\n'), { flag: 'r+' });
  // DuckDB silently drops everything after an unclosed quote. A quoted last
  // row turns the loss into an error.
  await appendFile(
    file.path,
    `${quote}end${quote}${delimiter.repeat(names.length - 1)}\n`,
  );

  const cells = names.map((_, index) => `c${index}`);
  const all = readCsv(file, layout, cells, `allow_quoted_nulls = ${quotesAll}`);
  const rows = await workspace
    .keep(
      // DuckDB skips blank lines, except in a file of one column.
      `FROM (SELECT row_number() OVER () AS n, * FROM ${all}
        WHERE ${cells.length > 1} OR c0 IS NOT NULL)
      WHERE ${isFilled(cells)}`,
    )
    .catch(async error => Promise.reject(await explain(file, layout, error)));

  const [last] = await workspace.rows<[string]>(
    `DELETE FROM ${rows} WHERE rowid = (SELECT max(rowid) FROM ${rows}) RETURNING c0`,
  );
  if (last?.[0] !== 'end') {
    throw badFile(file, 'a quote keeps it from being read to its end', [
      NO_QUOTES,
    ]);
  }
  return rows;
}

/**
 * DuckDB overlooks one empty cell too many. That is right where every row ends
 * in a delimiter. Where only some do, a stray delimiter may have moved their
 * values to the next column. Finds the first row of the rarer kind, once `parseRows` has succeeded.
 */
export async function findRaggedRow(
  workspace: Workspace,
  file: Copy,
  layout: Layout,
): Promise<{ n: number; isLonger: boolean } | undefined> {
  const cells = layout.names.map((_, index) => `c${index}`);
  // No cell holds a \r, so only a cell that is missing is NULL.
  const options = `null_padding = true, nullstr = '\r'`;
  const kinds = await workspace.rows<[boolean, number, number]>(`
    SELECT extra IS NOT NULL, min(n)::INTEGER, count(*)::INTEGER AS size
    FROM (SELECT row_number() OVER () AS n, *
      FROM ${readCsv(file, layout, [...cells, 'extra'], options)})
    WHERE ${isFilled(cells)} GROUP BY ALL ORDER BY 1`);
  // The row that `parseRows` appended is among the shorter ones.
  const [[, firstShort, short], [, firstLong, long] = [true, 0, 0]] = kinds;
  if (long === 0 || short === 1) {
    return undefined;
  }
  const isLonger = long < short;
  return { n: isLonger ? firstLong : firstShort, isLonger };
}

/** DuckDB's messages name options that users cannot set. */
async function explain(
  file: Copy,
  { delimiter, names }: Layout,
  error: Error,
): Promise<Error> {
  const { message } = error;
  const line = /CSV Error on Line: (\d+)/.exec(message)?.[1];
  if (!line) {
    return blameFile(file, error);
  }
  if (message.includes('Maximum line size')) {
    return lineTooLong(file, Number(line));
  }
  const found = /Expected Number of Columns: \d+ Found: (\d+)/.exec(message);
  if (!found) {
    return badFile(
      file,
      `line ${line} has a quote that is not closed, or not doubled inside a quoted cell`,
      [NO_QUOTES],
    );
  }

  const amount = Number(found[1]) > names.length ? 'more' : 'fewer';
  const problem = `line ${line} has ${amount} cells than the header's ${names.length}`;
  const original = /Original Line: \n*(.*)/.exec(message)?.[1];
  const footer = (await lastLines(file.path, delimiter))
    // The last line is the one that was appended above.
    .slice(-MAX_FOOTER_ROWS - 1, -1)
    .map(({ text }) => text);
  const start = footer.findIndex(text => text === original);
  return start < 0
    ? badFile(
        file,
        `${problem}. Mend the line, or if the header or the delimiter was mistaken, set the table's skip or delimiter option`,
      )
    : badFile(file, `${problem}, so it is damaged, cut off or a note`, [
        footerFix(file, footer.length - start),
      ]);
}
