import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { quotedIdentifier, quotedString } from '@duckdb/node-api';
import { trimmed } from '../conversions';
import type { Table } from '../../../sources/files/filesSettings';
import type { TableFile } from '../../../sources/files/StagedTable';
import { badFile, type Workspace } from '../Workspace';
import { findLayout, type Layout } from './findLayout';
import { parseRows } from './parseRows';
import { settleTotalRow } from './settleTotalRow';

const HEAD_BYTES = 256 * 1024;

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

  const rows = await parseRows(workspace, file, head, layout);
  await settleTotalRow(workspace, file, rows, table);

  const named = await nameCells(workspace, file, rows, layout);
  const select = named.map(({ cell, name }) => {
    const value = layout.spaced ? `nullif(ltrim(${cell}, ' '), '')` : cell;
    return `${value} AS ${quotedIdentifier(name)}`;
  });
  return {
    file,
    delimiter: layout.delimiter,
    columns: named.map(({ name }) => name),
    select: `SELECT ${select.join()} FROM ${rows}`,
  };
}

/** Names the columns, and checks the header against the rows. */
async function nameCells(
  workspace: Workspace,
  file: TableFile,
  rows: string,
  { names, skip }: Layout,
): Promise<{ cell: string; name: string }[]> {
  const columns = names.map((name, index) => ({ cell: `c${index}`, name }));
  const isHeader = columns.map(
    ({ cell, name }) =>
      `${trimmed(`replace(coalesce(${cell}, ''), '\ufeff', '')`)} = ${quotedString(name)}`,
  );
  const isUsed = columns.map(({ cell, name }) =>
    name ? 'true' : `EXISTS (FROM ${rows} WHERE trim(${cell}) <> '')`,
  );
  const [[repeatsHeader, ...inUse]] = await workspace.rows<boolean[]>(
    `SELECT EXISTS (FROM ${rows} WHERE ${isHeader.join(' AND ')}), ${isUsed.join()}`,
  );
  if (repeatsHeader && names.length > 1) {
    throw badFile(file, 'its header is repeated among its rows');
  }

  // Spreadsheets pad rows with empty cells, and R and pandas leave the heading
  // of their row labels blank.
  const used = columns
    .filter((_, index) => inUse[index])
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
