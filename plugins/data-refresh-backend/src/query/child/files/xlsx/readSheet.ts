import { readFile, stat } from 'node:fs/promises';
import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import type { Sheet } from 'hucre/xlsx';
import { badFile, quoted, type Copy } from '../problems';

/** A workbook is unpacked in memory, where it takes about a hundred times its size. */
const MAX_WORKBOOK_MB = 5;
const MAX_SHEETS_OFFERED = 10;

/** Reads the sheet that the table names, or the only one that holds a table. */
export async function readSheet(
  file: Copy,
): Promise<Sheet & { date1904: boolean }> {
  if ((await stat(file.path)).size > MAX_WORKBOOK_MB * 1024 ** 2) {
    throw new SourceError(
      'too_large',
      `${file.name} is over ${MAX_WORKBOOK_MB} MB, the limit for a workbook. Save the sheet as CSV`,
    );
  }
  const wanted = file.table.sheet;
  const names: string[] = [];
  const { readXlsx } = await import('hucre/xlsx');
  const { sheets, dateSystem } = await readXlsx(await readFile(file.path), {
    readStyles: true,
    sheets({ name, hidden, veryHidden }) {
      names.push(name);
      return wanted ? name === wanted : !hidden && !veryHidden;
    },
  }).catch(error => {
    throw badFile(
      file,
      `it is not an .xlsx workbook, or is damaged or has a password (${error.message})`,
    );
  });

  if (wanted && sheets.length === 0) {
    throw new SourceError(
      'schema_drift',
      `${file.name} has no sheet ${quoted(wanted)}. Its sheets are: ${names.join(', ')}`,
    );
  }
  const tables = sheets.filter(sheet => countRows(sheet, 2) > 1);
  const choices =
    tables.length > 0 ? tables : sheets.filter(each => countRows(each, 1) > 0);
  if (choices.length === 0) {
    throw badFile(file, 'it has no header row');
  }
  if (choices.length > 1) {
    throw badFile(
      file,
      `${choices.length} of its sheets hold data`,
      choices.slice(0, MAX_SHEETS_OFFERED).map(({ name }) => ({
        when: `To read ${quoted(name)}`,
        options: { sheet: name },
      })),
    );
  }
  return { ...choices[0], date1904: dateSystem === '1904' };
}

/** The number of rows that fill at least `width` cells. */
function countRows({ rows }: Sheet, width: number): number {
  return rows.filter(row => row.filter(cell => cell !== null).length >= width)
    .length;
}
