import { DuckDBTypeId, type DuckDBConnection } from '@duckdb/node-api';
import type { RowFilter } from 'backstage-plugin-data-refresh-common';
import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import { textValue } from '../formatValue';
import type { StoredColumn } from '../openParquet';
import { castFromText } from './castFromText';

/** Binds a user's text as a parameter, and gives its placeholder. */
export type Bind = (value: string) => string;

/** Columns whose values are ordered as something other than text. */
interface Kind {
  types: RegExp;
  expected: string;
  /** The values that a filter takes. DuckDB alone would round 1.5, and read 4-3-26 as a date. */
  pattern: RegExp;
  /** Every character that one of its values can show. */
  characters?: RegExp;
}

const DAY = /^\d{4}-\d\d-\d\d$/;

const KINDS: Kind[] = [
  {
    types: /^(smallint|integer|bigint|hugeint|bignum)$/,
    expected: 'a whole number, such as 1200',
    pattern: /^[-+]?\d+$/,
    characters: /^[-\d]+$/,
  },
  {
    types: /^(decimal|float|double)$/,
    expected: 'a number, such as 1200.5',
    pattern: /^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|infinity)$/i,
    characters: /^([-+\d.e]+|[-nafity]+)$/i,
  },
  {
    types: /^(date|timestamp|timestamp_ns|timestamptz)$/,
    expected:
      'a date or a timestamp, such as 2027-03-04 or 2027-03-04T10:30:00',
    pattern: /^(\d{4}-\d\d-\d\d|-?infinity$)/,
    characters: /^([-+\d.:tz (bc)]+|[-nfity]+)$/i,
  },
  { types: /^time$/, expected: 'a time, such as 10:30:00', pattern: /:/ },
  {
    types: /^interval$/,
    expected: 'an interval, such as 3 days',
    pattern: /./,
  },
  {
    types: /^boolean$/,
    expected: 'true or false',
    pattern: /^(true|false)$/i,
    characters: /^[truefals]+$/i,
  },
];

function kindOf({ type }: StoredColumn): Kind | undefined {
  return KINDS.find(({ types }) => types.test(type));
}

function isStoredAsText({ cellType }: StoredColumn): boolean {
  return cellType.typeId === DuckDBTypeId.VARCHAR;
}

function shown({ cell, cellType }: StoredColumn): string {
  return textValue(cell, cellType);
}

function folded(text: string): string {
  return `lower(strip_accents(${text}))`;
}

/** SQL for the value by which a column is sorted and compared. */
export function orderOf(column: StoredColumn): string {
  const { cell, type } = column;
  if (!kindOf(column)) {
    return folded(shown(column));
  }
  if (!isStoredAsText(column)) {
    return cell;
  }
  if (type === 'decimal') {
    return `${cell}::DOUBLE`;
  }
  // MySQL's times run past 24 hours. Zero dates and dates BC come before all others.
  return type === 'time' || type === 'interval'
    ? `TRY_CAST(${cell} AS INTERVAL)`
    : `if(${cell} IS NULL, NULL, coalesce(${castFromText(cell, type)}, '-infinity'))`;
}

/** The type that holds a filter's value without rounding it. */
function typeOfValue(column: StoredColumn, value: string): string {
  switch (column.type) {
    case 'smallint':
    case 'integer':
      return 'bigint';
    case 'decimal': {
      const [, whole, fraction] = /^[-+]?(\d*)\.?(\d*)$/.exec(value) ?? [];
      return whole === undefined || isStoredAsText(column)
        ? 'double'
        : `decimal(${Math.min(38, whole.length + fraction.length)}, ${Math.min(38, fraction.length)})`;
    }
    case 'date':
      return DAY.test(value) ? 'date' : 'timestamp';
    case 'time':
      return isStoredAsText(column) ? 'interval' : 'time';
    default:
      return column.type;
  }
}

/** The first and last value that a filter's text stands for: a date is its whole day. */
async function boundsOf(
  duckdb: DuckDBConnection,
  column: StoredColumn,
  kind: Kind,
  given: string,
): Promise<{ first: string; last: string; type: string }> {
  // DuckDB takes an offset only after seconds.
  const first = given.trim().replace(/^[-\d]{10}[T ]\d\d:\d\d(?!:)/, '$&:00');
  const type = typeOfValue(column, first);
  const reader = await duckdb.runAndReadAll(
    `SELECT try($1::VARCHAR::${type}) IS NOT NULL`,
    [first],
  );
  if (!kind.pattern.test(first) || !reader.value(0, 0)) {
    throw new SourceError(
      'query_error',
      `Column ${JSON.stringify(column.name)} is of type ${column.type}, and cannot be compared with ${JSON.stringify(given)}. Expected ${kind.expected}.`,
    );
  }
  const isDay = type.startsWith('timestamp') && DAY.test(first);
  return { first, last: isDay ? `${first} 23:59:59.999999999` : first, type };
}

/** SQL for whether a column's value, as it is shown, has some text in it. */
export function containing(
  column: StoredColumn,
  text: string,
  bind: Bind,
): string {
  // Writing a million numbers as text is slow, and needless to find a word.
  return text && kindOf(column)?.characters?.test(text) === false
    ? 'false'
    : `contains(${folded(shown(column))}, ${folded(bind(text))})`;
}

/** SQL for whether a row passes a filter. */
export async function conditionOf(
  duckdb: DuckDBConnection,
  column: StoredColumn,
  { operator, value }: RowFilter,
  bind: Bind,
): Promise<string> {
  if (operator === 'null' || operator === 'notNull') {
    return `${column.cell} IS ${operator === 'null' ? '' : 'NOT'} NULL`;
  }
  if (operator === 'contains') {
    return containing(column, value, bind);
  }

  const kind = kindOf(column);
  const bounds = kind && (await boundsOf(duckdb, column, kind, value));
  const order = orderOf(column);
  const bound = (end: 'first' | 'last'): string =>
    bounds ? `${bind(bounds[end])}::${bounds.type}` : folded(bind(value));
  const equal = (): string =>
    bounds
      ? `${order} BETWEEN ${bound('first')} AND ${bound('last')}`
      : `${shown(column)} = ${bind(value)}`;
  return {
    eq: equal,
    ne: () => `(${equal()}) IS NOT TRUE`,
    lt: () => `${order} < ${bound('first')}`,
    le: () => `${order} <= ${bound('last')}`,
    gt: () => `${order} > ${bound('last')}`,
    ge: () => `${order} >= ${bound('first')}`,
  }[operator]();
}
