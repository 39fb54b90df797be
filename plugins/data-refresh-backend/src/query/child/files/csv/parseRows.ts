import { appendFile, writeFile } from 'node:fs/promises';
import { quotedString } from '@duckdb/node-api';
import type { TableFile } from '../../../sources/files/StagedTable';
import { badFile, blameFile, type Workspace } from '../Workspace';
import type { Layout } from './findLayout';

const MAX_LINE_MB = 4;

/**
 * Has DuckDB parse our copy of a file strictly, as text. Resolves to a table of
 * the rows that are not empty, with the columns c0, c1 and so on.
 */
export async function parseRows(
  workspace: Workspace,
  file: TableFile,
  head: string,
  { names, delimiter, skip, hasHeader }: Layout,
): Promise<string> {
  // DuckDB parses quotes even in skipped lines, so those lines are wiped.
  const wiped = head
    .split('\n', skip)
    .map(line => '-'.repeat(Buffer.byteLength(line)));
  await writeFile(file.path, wiped.join('\n'), { flag: 'r+' });
  // DuckDB silently drops everything after an unclosed quote. A quoted last
  // row turns the loss into an error.
  await appendFile(file.path, `"end"${delimiter.repeat(names.length - 1)}\n`);

  const cells = names.map((_, index) => `c${index}`);
  const maxLineSize = MAX_LINE_MB * 1024 ** 2;
  const rows = await workspace
    .keep(
      `FROM read_csv(${quotedString(file.path)},
        columns = {${cells.map(cell => `${cell}: 'VARCHAR'`).join()}},
        auto_detect = false, strict_mode = true, parallel = false,
        header = ${hasHeader}, skip = ${skip},
        delim = ${quotedString(delimiter)}, quote = '"', escape = '"',
        new_line = '\\n', allow_quoted_nulls = false, hive_partitioning = false,
        max_line_size = ${maxLineSize}, buffer_size = ${maxLineSize * 2})
      WHERE regexp_matches(concat(${cells.join()}), '[^ ]')`,
    )
    .catch(error => Promise.reject(explain(file, error)));

  const [last] = await workspace.rows<[string]>(
    `DELETE FROM ${rows} WHERE rowid = (SELECT max(rowid) FROM ${rows}) RETURNING c0`,
  );
  if (last?.[0] !== 'end') {
    throw badFile(file, 'it could not be read to its end. Check its quotes');
  }
  return rows;
}

/** DuckDB's messages name options that users cannot set. */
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
      ? `line ${line} is over ${MAX_LINE_MB} MB long`
      : `line ${line} has a quote that is not closed, or not doubled inside a quoted cell`,
  );
}
