import type { Sheet } from 'hucre/xlsx';
import { findHeader, ROWS_TO_JUDGE, splitTitles } from '../grid/findHeader';
import type { Grid, Row } from '../grid/Grid';
import { badFile, type Copy } from '../problems';
import type { Workspace } from '../Workspace';
import { cellText } from './cellText';
import { readSheet } from './readSheet';

/** Reads one sheet of a workbook as text, so that the rules of CSV files apply to it. */
export async function loadSheet(
  workspace: Workspace,
  file: Copy,
): Promise<Grid> {
  const { table } = file;
  const sheet = await readSheet(file);
  fillMergedLabels(sheet);
  const options = { ...table, date1904: sheet.date1904 };
  const all = sheet.rows
    .map((values, row) => ({
      line: row + 1,
      cells: values.map((value, column) =>
        cellText(value, formatOf(sheet, row, column), options),
      ),
    }))
    .slice(table.skip ?? 0);
  const filled = all.filter(row => row.cells.some(cell => cell.trim()));
  const footer = filled.splice(
    Math.max(0, filled.length - (table.skipFooter ?? 0)),
  );
  await checkFormulas(file, sheet, footer[0]?.line ?? Infinity);

  // A table need not start in column A.
  const left = firstColumn(filled);
  const head = filled.slice(0, ROWS_TO_JUDGE).map(({ line, cells }) => ({
    line,
    cells: cells.slice(left).map(cell => cell.trim()),
  }));
  const header = findHeader(splitTitles(head, table), table);
  if ('problem' in header) {
    throw badFile(file, header.problem, header.fixes);
  }
  const { names, skip, hasHeader } = header;
  const data = filled.filter(({ line }) => line > skip + Number(hasHeader));
  const right = left + names.length;
  const wide = data.find(row => row.cells.slice(right).some(c => c.trim()));
  if (wide) {
    throw badFile(
      file,
      `row ${wide.line} has more cells than the ${names.length} that the table's columns option names`,
    );
  }

  const cells = names.map((_, index) => `c${index}`);
  const rows = await workspace.keep(
    `SELECT NULL::BIGINT AS n, ${cells.map(cell => `NULL::VARCHAR AS ${cell}`).join()} LIMIT 0`,
  );
  await workspace.append(
    rows,
    data.map(row => [
      String(row.line),
      ...cells.map((_, index) => row.cells[left + index] ?? ''),
    ]),
  );
  const fractions = cells.filter((_, index) =>
    data.some(({ line }) => {
      const value = sheet.rows[line - 1][left + index];
      return typeof value === 'number' && !Number.isInteger(value);
    }),
  );
  return {
    file,
    header,
    rows,
    lineOf: async n => n,
    fractions: new Set(fractions),
  };
}

function formatOf(sheet: Sheet, row: number, column: number): string {
  return sheet.cells?.get(`${row},${column}`)?.style?.numFmt ?? '';
}

function firstColumn(rows: Row[]): number {
  return rows.reduce(
    (first, { cells }) =>
      Math.min(
        first,
        cells.findIndex(cell => cell.trim()),
      ),
    Infinity,
  );
}

/** A label that is merged over several rows belongs to each. A number must count once. */
function fillMergedLabels({ rows, merges = [] }: Sheet): void {
  for (const { startRow, endRow, startCol } of merges) {
    const value = rows[startRow]?.[startCol];
    if (value && typeof value !== 'number') {
      for (const row of rows.slice(startRow + 1, endRow + 1)) {
        if (row.some(cell => cell !== null)) {
          row[startCol] = value;
        }
      }
    }
  }
}

/** Some programs write formulas and leave the computing to Excel. */
async function checkFormulas(
  file: Copy,
  sheet: Sheet,
  footerLine: number,
): Promise<void> {
  for (const [key, { formula, value }] of sheet.cells ?? []) {
    if (formula === undefined || value !== null) {
      continue;
    }
    const [row, column] = key.split(',').map(Number);
    if (row >= (file.table.skip ?? 0) && row + 1 < footerLine) {
      const { cellRef } = await import('hucre/xlsx');
      throw badFile(
        file,
        `the formula in cell ${cellRef(row, column)} has no saved value. Open the workbook in a spreadsheet program and save it`,
      );
    }
  }
}
