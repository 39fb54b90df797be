import { badFile, lineWord, quoted, type Fix } from '../problems';
import { excerpt } from '../values/sql';
import type { Workspace } from '../Workspace';
import { isValue } from './findHeader';
import { findTotals, hidesSubtotals } from './findTotals';
import { footerFix, MAX_FOOTER_ROWS } from './footer';
import type { Grid, NamedCell } from './Grid';
import { segmentRows, type EdgeRow } from './segmentRows';

const MAX_LINES_NAMED = 5;

const STATISTIC =
  /^(average|avg|mean|median|min(imum)?|max(imum)?|count|durchschnitt|mittelwert|moyenne|promedio|m[eé]dia|gemiddelde|平均)[.:]?$/i;

const KEEP: Fix = {
  when: 'To read them as data, and filter them in the query',
  options: { totalRow: 'keep' },
};
const DROP: Fix = {
  when: 'To leave out totals, and the notes below them',
  options: { totalRow: 'drop' },
};

/**
 * Totals, read as data, would double every sum. Resolves to the rows that the
 * table's options leave out, and fails if they do not say what to do.
 */
export async function settleTotals(
  workspace: Workspace,
  grid: Grid,
  named: NamedCell[],
): Promise<number[]> {
  const { file, rows, lineOf } = grid;
  const { totalRow } = file.table;
  const word = lineWord(file.table);
  const cells = named.map(({ cell }) => cell);
  const edges = await readEdges(workspace, rows, cells);
  const segments =
    totalRow === 'keep' ? [] : await segmentRows(workspace, rows, cells, edges);
  const totals = findTotals(segments);

  const last = segments.at(-1);
  if (last?.label === 'total' && !totals.includes(last)) {
    if (hidesSubtotals(last, segments)) {
      throw badFile(
        file,
        `the rows above the total on ${word} ${await lineOf(last.n)} add up to a multiple of it, so some are subtotals without a label. Export a pivot table in tabular form`,
        [KEEP],
      );
    }
    // It may be an average, or cover rows that were left out of the file.
    if (totalRow === 'drop') {
      totals.push(last);
    }
  }

  const notes = findNotes(edges);
  if (totals.length > 0 && !totalRow) {
    const lines = await Promise.all(
      totals.slice(0, MAX_LINES_NAMED).map(({ n }) => lineOf(n)),
    );
    const more = totals.length - lines.length;
    throw badFile(
      file,
      totals.length === 1
        ? `${word} ${lines[0]} is a total of other rows`
        : `${word}s ${lines.join(', ')}${more > 0 ? ` and ${more} more` : ''} are totals of other rows`,
      [DROP, KEEP],
    );
  }
  if (last && totals.includes(last)) {
    return [...totals, ...notes].map(({ n }) => n);
  }
  await refuseNotes(grid, edges, notes);
  const belowTotals = edges.filter(
    ({ n }) => n > (totals.at(-1)?.n ?? Infinity),
  );
  if (
    belowTotals.length <= MAX_FOOTER_ROWS &&
    STATISTIC.test(belowTotals[0]?.cells[0] ?? '')
  ) {
    await refuseFooter(grid, belowTotals, 'a summary');
  }
  return totals.map(({ n }) => n);
}

async function readEdges(
  workspace: Workspace,
  rows: string,
  cells: string[],
): Promise<EdgeRow[]> {
  const [[count]] = await workspace.rows<[bigint]>(
    `SELECT count(*) FROM ${rows}`,
  );
  const size = 2 * MAX_FOOTER_ROWS;
  const found = await workspace.rows<[bigint, ...(string | null)[]]>(
    `SELECT n, ${cells.map(excerpt).join()} FROM ${rows}
     WHERE rowid < ${size} OR rowid >= ${Number(count) - size} ORDER BY n`,
  );
  return found.map(([n, ...values]) => ({
    n: Number(n),
    cells: values.map(value => value?.trim() ?? ''),
  }));
}

/** The last rows of a table, if they have words in the first cell and nothing else. */
function findNotes(edges: EdgeRow[]): EdgeRow[] {
  const isNote = ({ cells: [first, ...rest] }: EdgeRow): boolean =>
    !isValue(first) && !rest.some(Boolean);
  const start = edges.map(isNote).lastIndexOf(false) + 1;
  return start > 0 && edges.length - start <= MAX_FOOTER_ROWS
    ? edges.slice(start)
    : [];
}

/** Such a row is data with values missing, unless it reads or stands like a note. */
async function refuseNotes(
  grid: Grid,
  edges: EdgeRow[],
  notes: EdgeRow[],
): Promise<void> {
  if (notes.length === 0) {
    return;
  }
  const [{ n, cells }] = notes;
  const line = await grid.lineOf(n);
  const previous = await grid.lineOf(edges[edges.length - notes.length - 1].n);
  if (line > previous + 1 || /^[*©]|^\p{L}[\p{L} ]*:( |$)/u.test(cells[0])) {
    await refuseFooter(grid, notes, 'a note');
  }
}

/** Fails for the last rows of a table, unless its options say where the data ends. */
async function refuseFooter(
  { file, lineOf }: Grid,
  footer: EdgeRow[],
  kind: string,
): Promise<void> {
  const [{ n, cells }] = footer;
  if (file.table.skipFooter === undefined) {
    throw badFile(
      file,
      `${lineWord(file.table)} ${await lineOf(n)}, ${quoted(cells[0])}, looks like ${kind} below the table`,
      [
        footerFix(file, footer.length),
        { when: 'If it is data', options: { skipFooter: 0 } },
      ],
    );
  }
}
