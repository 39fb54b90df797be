import { quotedIdentifier } from '@duckdb/node-api';
import { checkSameColumns } from '../checkSameColumns';
import { lineWord, type Copy } from '../problems';
import { checkDeclared, inferType } from '../values/inferType';
import { placesIn, splitPlace, type Place } from '../values/Place';
import type { Workspace } from '../Workspace';
import { footerFix, MAX_FOOTER_ROWS } from './footer';
import type { Grid, NamedCell } from './Grid';
import { nameCells } from './nameCells';
import { settleTotals } from './settleTotals';

interface Part extends Grid {
  cells: NamedCell[];
  columns: string[];
  /** The rows that are not data. */
  dropped: number[];
}

/** The reader of a format that has rows and columns of cells. */
export function gridReader(
  load: (workspace: Workspace, file: Copy) => Promise<Grid>,
): (workspace: Workspace, files: Copy[]) => Promise<string> {
  return async (workspace, files) => {
    const parts: Part[] = [];
    for (const file of files) {
      const grid = await load(workspace, file);
      const cells = await nameCells(workspace, grid);
      const dropped = await settleTotals(workspace, grid, cells);
      parts.push({ ...grid, cells, columns: cells.map(c => c.name), dropped });
    }
    checkSameColumns(parts);
    const [{ columns, file }] = parts;
    checkDeclared(file, columns);

    const rows = await combine(workspace, parts);
    const select = [];
    for (const [index, name] of columns.entries()) {
      const convert = await inferType(workspace, {
        table: file.table,
        name,
        cells: `SELECT v${index} AS cell, place FROM ${rows}`,
        locate: place => locate(workspace, parts, place),
        hasNumbers: parts.some(part => part.fractions?.has(cellOf(part, name))),
        pointIsUsual: parts.every(part => part.pointIsUsual),
      });
      select.push(`${convert(`cells.v${index}`)} AS ${quotedIdentifier(name)}`);
    }
    return `SELECT ${select.join()} FROM ${rows} AS cells`;
  };
}

function cellOf({ cells, columns }: Part, name: string): string {
  return cells[columns.indexOf(name)].cell;
}

/** Resolves to the data of all files, as `place` and the values v0, v1 and so on. */
async function combine(workspace: Workspace, parts: Part[]): Promise<string> {
  const [first, ...others] = parts.map((part, partIndex) => {
    const values = parts[0].columns.map((name, index) => {
      const cell = cellOf(part, name);
      return `${part.spaced ? `nullif(ltrim(${cell}, ' '), '')` : cell} AS v${index}`;
    });
    const { rows, dropped } = part;
    return `SELECT ${placesIn(partIndex, 'n')} AS place, ${values.join()} FROM ${rows}
      ${dropped.length > 0 ? `WHERE n NOT IN (${dropped.join()})` : ''}`;
  });
  if (others.length === 0) {
    return `(${first})`;
  }
  const rows = await workspace.keep(first);
  for (const select of others) {
    await workspace.rows(`INSERT INTO ${rows} ${select}`);
  }
  return rows;
}

async function locate(
  workspace: Workspace,
  parts: Part[],
  place: bigint,
): Promise<Place> {
  const { index, n } = splitPlace(place);
  const { file, rows, lineOf } = parts[index];
  const [[toEnd, before]] = await workspace.rows<[number, number]>(
    `SELECT count(*) FILTER (n >= ${n})::INTEGER, count(*) FILTER (n < ${n})::INTEGER FROM ${rows}`,
  );
  const inFooter = toEnd <= Math.min(before, MAX_FOOTER_ROWS);
  return {
    file,
    line: `${lineWord(file.table)} ${await lineOf(n)}`,
    fixes: inFooter ? [footerFix(file, toEnd)] : [],
  };
}
