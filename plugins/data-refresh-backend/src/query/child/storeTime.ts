import { TIME, TIMESTAMP, TIMESTAMPTZ } from '@duckdb/node-api';
import { textValue } from './formatValue';
import { narrowIfAll, type RowsColumn } from './Rows';

const TYPES = { time: TIME, timestamp: TIMESTAMP, timestamptz: TIMESTAMPTZ };

export type TimeType = keyof typeof TYPES;

export function isTimeType(type: string): type is TimeType {
  return Object.hasOwn(TYPES, type);
}

/** NULL if DuckDB cannot hold the value. It would silently drop a final "BC". */
function parse(text: string, type: string): string {
  const era = `regexp_replace(${text}, '[ T](.*) BC$', ' (BC) \\1')`;
  return `TRY_CAST(if(suffix(${text}, 'BC'), ${era}, ${text}) AS ${type})`;
}

/**
 * SQL for a time as text, in the form that exports give a stored time, with
 * every digit of its fraction. A value that is not a time stays as the source wrote it.
 */
export function timeAsText(cell: string, type: TimeType): string {
  const whole = parse(`regexp_replace(${cell}, '\\.\\d+', '')`, type);
  const fraction = `regexp_extract(${cell}, '\\.\\d*[1-9]')`;
  const text = `regexp_replace(${textValue(whole, TYPES[type])}, 'Z?$', ${fraction} || '\\0')`;
  return `coalesce(${text}, ${cell})`;
}

/** Stores a column in its own type, or as text if a time is out of range or finer than a microsecond. */
export function storeTime(
  cell: string,
  type: TimeType,
): Pick<RowsColumn, 'stored' | 'narrowing'> {
  const fits = `${parse(cell, type)} IS NOT NULL
    AND NOT regexp_matches(${cell}, '\\.\\d{6}0*[1-9]')`;
  return {
    stored: timeAsText(cell, type),
    narrowing: narrowIfAll(cell, fits, parse(cell, type)),
  };
}
