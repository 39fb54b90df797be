/**
 * Reads a date, time or list that was stored as text. It gives NULL for the
 * values that DuckDB cannot hold, which are why the column is text.
 */
export function castFromText(cell: string, type: string): string {
  const text = type.endsWith('[]')
    ? `TRY_CAST(${cell} AS JSON)::VARCHAR[]`
    : cell;
  return `CASE WHEN NOT suffix(${cell}, 'BC') AND NOT prefix(${cell}, '[[')
    THEN TRY_CAST(${text} AS ${type}) END`;
}
