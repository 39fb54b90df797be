/**
 * Why a row might be a total: a cell says so and nothing else; a cell mentions
 * it, as in "North Total"; it has no label; or it lacks the last of its labels.
 */
export type Label = 'total' | 'mention' | 'blank' | 'partly blank';

/** One row that has such a label, or all the ordinary rows between two of them. */
export interface Segment {
  /** Its first row. */
  n: number;
  label: Label | null;
  /** How many rows it has. */
  count: number;
  /** For each column of numbers. */
  sums: (number | null)[];
}

/** How many segments a subtotal may span. A first or last row may span all. */
const MAX_SPAN = 200;
const ROUNDING_SHARE = 0.005;

/** The rows that have both the label and the arithmetic of a total. */
export function findTotals(segments: Segment[]): Segment[] {
  const totals = new Set<Segment>();
  const rows = segments.flatMap((segment, index) =>
    segment.label
      ? [{ segment, index, addends: countAddends(segments, index, () => true) }]
      : [],
  );
  for (const label of ['total', 'mention', 'blank', 'partly blank']) {
    const alike = rows.filter(({ segment }) => segment.label === label);
    const adding = alike.filter(({ addends }) => addends > 0);
    const telling = adding.filter(({ addends }) => addends > 1).length;
    // Ordinary rows have the weaker labels too, and a few add up by chance.
    const systematic =
      adding.length > alike.length / 2 &&
      telling >= (label === 'partly blank' ? 2 : 1);
    if (label === 'total' || systematic) {
      adding.forEach(({ segment }) => totals.add(segment));
    }
  }

  // The labelled rows that remain are data, which a total includes.
  for (const { segment, index } of rows) {
    const mayBeTotal =
      segment.label === 'total' ||
      (segment.label !== 'partly blank' && isAtEdge(segments, index));
    if (
      mayBeTotal &&
      !totals.has(segment) &&
      countAddends(segments, index, other => totals.has(other)) > 1
    ) {
      totals.add(segment);
    }
  }
  return segments.filter(segment => totals.has(segment));
}

/** Whether the other rows add up to twice the total or more, as in a compact pivot table. */
export function hidesSubtotals(total: Segment, segments: Segment[]): boolean {
  const others = segments.filter(segment => segment !== total);
  const count = others.reduce((sum, segment) => sum + segment.count, 0);
  return total.sums.some((own, column) => {
    const sum = others.reduce((all, { sums }) => all + (sums[column] ?? 0), 0);
    return [2, 3, 4].some(
      levels => count >= levels + 2 && own && isClose(own, sum / levels, 0),
    );
  });
}

function isAtEdge(segments: Segment[], index: number): boolean {
  return index === 0 || index === segments.length - 1;
}

/** The number of rows just above or below a row that add up to it in some column, or 0. */
function countAddends(
  segments: Segment[],
  index: number,
  isTotal: (segment: Segment) => boolean,
): number {
  const { sums: own, label } = segments[index];
  const span = isAtEdge(segments, index) ? segments.length : MAX_SPAN;
  const mayRound = label === 'total' || label === 'mention';
  // A zero proves little, unless it is all that a total has, as in a ledger that balances.
  const balanced = label === 'total' && !own.some(Boolean);
  const telling = [...own.keys()].filter(
    i => own[i] || (balanced && own[i] === 0),
  );

  function walk(step: number): number {
    const sums = own.map(() => 0);
    let count = 0;
    for (let distance = 1; distance <= span; distance++) {
      const next: Segment | undefined = segments[index + step * distance];
      const leftOut = !next || (next.label !== null && isTotal(next));
      const rounded = mayRound ? count : 0;
      if (leftOut && telling.some(i => isClose(own[i]!, sums[i], rounded))) {
        return count;
      }
      if (!next) {
        break;
      }
      if (!leftOut) {
        count += next.count;
        next.sums.forEach((value, i) => (sums[i] += value ?? 0));
      }
    }
    return 0;
  }
  return Math.max(walk(-1), walk(1));
}

/** Allows for `rounded` addends that were each rounded as the total was. */
function isClose(total: number, sum: number, rounded: number): boolean {
  const size = Math.abs(total);
  const gap = Math.abs(total - sum) - Math.max(size * 1e-11, 1e-7);
  if (gap > size * ROUNDING_SHARE) {
    return false;
  }
  const lastDigit = 10 ** -(String(total).split('.')[1]?.length ?? 0);
  return gap <= (rounded * lastDigit) / 2;
}
