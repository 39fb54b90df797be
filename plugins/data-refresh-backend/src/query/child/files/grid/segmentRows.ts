import { quotedString } from '@duckdb/node-api';
import {
  isNumber,
  numberPattern,
  SEPARATORS,
  toPlain,
  unitOf,
} from '../values/numbers';
import { isNullWord } from '../values/nullWords';
import { matches } from '../values/sql';
import type { Workspace } from '../Workspace';
import { isValue } from './findHeader';
import type { Label, Segment } from './findTotals';

const TOTAL_WORDS = [
  '(grand |sub[ -]?|sous-)?totals?( g[eé]n[eé]ral| geral)?|sum',
  '(gesamt|zwischen|end)?summe|(gesamt|teil)?ergebnis|(ins)?gesamt',
  '(eind|sub)?totaal|(sub)?totale( complessivo| generale)?|somme|s[ou]ma',
  '(total|del)?summa|totalt|i alt|yhteensä|razem|ogółem|celkem|összesen',
  '(genel |ara )?toplam|(общий )?итого?|всего|[合总總総小][计計]|총?합계|소계',
].join('|');

// Cells are joined by \x1f, so that one search covers a row.
const SAYS_TOTAL = String.raw`(?i)(^|\x1f) *(${TOTAL_WORDS}|all) *:? *(\x1f|$)`;
const MENTIONS_TOTAL = String.raw`(?i)(^|[\x1f (])(${TOTAL_WORDS}|all)([\x1f :)]|$)`;

const MAX_SUMMED_COLUMNS = 12;
/** More rows than this with one of the weaker labels are data. */
const MAX_WEAK_ROWS = 10_000;

/** A row near the start or the end. */
export interface EdgeRow {
  n: number;
  /** Trimmed. */
  cells: string[];
}

function isAmount(cell: string): boolean {
  return isNumber(cell) || unitOf(cell) !== undefined;
}

/**
 * Sums the rows that hold numbers, between those whose label could be a
 * total's. Resolves to nothing if no row has such a label.
 */
export async function segmentRows(
  workspace: Workspace,
  rows: string,
  cells: string[],
  edges: EdgeRow[],
): Promise<Segment[]> {
  const numeric = [...cells.keys()].filter(index => {
    const values = edges
      .map(row => row.cells[index])
      .filter(cell => cell && !isNullWord(cell));
    return values.filter(isAmount).length > values.length / 2;
  });
  // Numbers in the first column are years or ids, unless there are no others.
  const summed = numeric.filter(index => index > 0 || numeric.length === 1);
  const filled = edges.filter(row => summed.some(i => isAmount(row.cells[i])));
  if (filled.length < 2 || cells.length < 2) {
    return [];
  }

  const texts = cells.filter((_, index) => !summed.includes(index));
  // Searching the dates of a large file would be time lost.
  const worded = texts.filter(
    (cell, place) =>
      place === 0 ||
      !edges.every(row => isValue(row.cells[cells.indexOf(cell)])),
  );
  const joined = `concat_ws(chr(31), ${worded.join()})`;
  const says = (pattern: string): string =>
    `regexp_matches(${joined}, ${quotedString(pattern)})`;
  const labels = summed[0] > 0 ? cells.slice(0, summed[0]) : texts;
  const blank = (some: string[]): string => `trim(concat(${some.join()})) = ''`;
  const label = `CASE
    WHEN ${says(MENTIONS_TOTAL)} THEN if(${says(SAYS_TOTAL)}, 'total', 'mention')
    WHEN ${blank(labels.slice(-1))} THEN if(${blank(labels)}, 'blank', 'partly blank') END`;

  const atEdge = `n IN (${filled[0].n}, ${filled[filled.length - 1].n})`;
  const found = await workspace.rows<[Label, number, boolean]>(
    `SELECT ${label} AS label, count(*)::INTEGER, bool_or(${atEdge}) FROM ${rows}
     GROUP BY label HAVING label IS NOT NULL`,
  );
  // Subtotals without a label are always closed by one, or by a grand total.
  const closed = found.some(([, , edge]) => edge);
  const wanted = found
    .filter(([kind, count]) => kind === 'total' || count <= MAX_WEAK_ROWS)
    .filter(([kind]) => closed || !kind.includes('blank'))
    .map(([kind]) => `'${kind}'`);
  if (!closed && wanted.length === 0) {
    return [];
  }

  const amounts = summed.slice(0, MAX_SUMMED_COLUMNS).flatMap(index =>
    amountsOf(
      cells[index],
      edges.map(row => row.cells[index]),
    ),
  );
  const names = amounts.map((_, index) => `a${index}`);
  const segments = await workspace.rows<
    [bigint, Label | null, number, ...(number | null)[]]
  >(`
    SELECT min(n) AS first, label, count(*)::INTEGER, ${names.map(name => `fsum(${name})`).join()}
    FROM (
      SELECT *, count(label) OVER (ORDER BY n) AS segment FROM (
        SELECT n, if(${atEdge} OR list_contains([${wanted.join()}], kind), kind, NULL) AS label,
          ${amounts.map((amount, index) => `${amount} AS ${names[index]}`).join()}
        FROM (SELECT *, ${label} AS kind FROM ${rows}))
      WHERE coalesce(${names.join()}) IS NOT NULL)
    GROUP BY segment, label ORDER BY first`);
  return segments.map(([n, kind, count, ...sums]) => ({
    n: Number(n),
    label: kind,
    count,
    sums,
  }));
}

/** SQL for a cell as a double, under each separator that its column may have. */
function amountsOf(cell: string, sample: string[]): string[] {
  const unit = sample.map(unitOf).find(Boolean);
  const text = `trim(${unit ? `replace(${cell}, ${quotedString(unit)}, '')` : cell})`;
  const mayHaveComma = sample.some(value => /,|\.\d{3}\b/.test(value));
  return SEPARATORS.filter(each => each === '.' || mayHaveComma).map(
    separator => {
      const rewritten = `if(${matches(text, numberPattern(separator))},
        TRY_CAST(${toPlain(text, separator)} AS DOUBLE), NULL)`;
      return separator === '.'
        ? `if(${matches(cell, String.raw`-?\d+(\.\d+)?`)}, TRY_CAST(${cell} AS DOUBLE), ${rewritten})`
        : rewritten;
    },
  );
}
