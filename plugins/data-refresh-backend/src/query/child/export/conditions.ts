import { DuckDBTypeId, type DuckDBConnection } from '@duckdb/node-api';
import type { RowFilter } from 'backstage-plugin-data-refresh-common/internal';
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
  /** The searches that look for part of a value. Writing every value as text is slow. */
  part?: RegExp;
}

const DAY = /^\d{4}-\d\d-\d\d$/;

const KINDS: Kind[] = [
  {
    types: /^(smallint|integer|bigint|hugeint|bignum)$/,
    expected: 'a whole number, such as 1200',
    pattern: /^[-+]?\d+$/,
  },
  {
    types: /^(decimal|float|double)$/,
    expected: 'a number, such as 1200.5',
    pattern: /^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|infinity)$/i,
  },
  {
    types: /^(date|timestamp|timestamp_ns|timestamptz)$/,
    expected:
      'a date or a timestamp, such as 2027-03-04 or 2027-03-04T10:30:00',
    pattern: /^(\d{4}-\d\d-\d\d|-?infinity$)/,
    part: /^[\dT.Z]*[-:][-:\dT.Z]*$/i,
  },
  {
    types: /^time$/,
    expected: 'a time, such as 10:30:00',
    pattern: /:/,
    part: /:/,
  },
  {
    types: /^interval$/,
    expected: 'an interval, such as 3 days',
    pattern: /./,
  },
  {
    types: /^boolean$/,
    expected: 'true or false',
    pattern: /^(true|false)$/i,
  },
];

const RANGES = {
  lt: ['<', 'first'],
  le: ['<=', 'last'],
  gt: ['>', 'last'],
  ge: ['>=', 'first'],
} as const;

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

/** The first and last value that some text stands for: a date is its whole day. */
interface Bounds {
  first: string;
  last: string;
  type: string;
}

/** Undefined if the text is no value of the column's kind. */
async function boundsOf(
  duckdb: DuckDBConnection,
  column: StoredColumn,
  text: string,
): Promise<Bounds | undefined> {
  // DuckDB takes an offset only after seconds.
  const first = text.trim().replace(/^[-\d]{10}[T ]\d\d:\d\d(?!:)/, '$&:00');
  if (!kindOf(column)?.pattern.test(first)) {
    return undefined;
  }
  const type = typeOfValue(column, first);
  const fits = await duckdb.runAndReadAll(
    `SELECT try($1::VARCHAR::${type}) IS NOT NULL`,
    [first],
  );
  const isDay = type.startsWith('timestamp') && DAY.test(first);
  const last = isDay ? `${first} 23:59:59.999999999` : first;
  return fits.value(0, 0) ? { first, last, type } : undefined;
}

function within(column: StoredColumn, bounds: Bounds, bind: Bind): string {
  const { first, last, type } = bounds;
  return `${orderOf(column)} BETWEEN ${bind(first)}::${type} AND ${bind(last)}::${type}`;
}

function containing(column: StoredColumn, text: string, bind: Bind): string {
  return `contains(${folded(shown(column))}, ${folded(bind(text))})`;
}

/** SQL for whether a search finds a column's value: part of a text or a date, or a number in full. */
export async function matchOf(
  duckdb: DuckDBConnection,
  column: StoredColumn,
  search: string,
  bind: Bind,
): Promise<string> {
  const kind = kindOf(column);
  const bounds = await boundsOf(duckdb, column, search);
  // A time without its seconds is part of many values.
  if (!kind || (kind.part?.test(search) && !(bounds && DAY.test(search)))) {
    return containing(column, search, bind);
  }
  // Two decimals can be too far apart in scale to be compared.
  return bounds ? `try(${within(column, bounds, bind)})` : 'false';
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
  const bounds = await boundsOf(duckdb, column, value);
  if (kind && !bounds) {
    throw new SourceError(
      'query_error',
      `Column ${JSON.stringify(column.name)} is of type ${column.type}, and cannot be compared with ${JSON.stringify(value)}. Expected ${kind.expected}.`,
    );
  }
  if (operator === 'eq' || operator === 'ne') {
    const equal = bounds
      ? within(column, bounds, bind)
      : `${shown(column)} = ${bind(value)}`;
    return operator === 'eq' ? equal : `(${equal}) IS NOT TRUE`;
  }
  const [sign, end] = RANGES[operator];
  const bound = bounds
    ? `${bind(bounds[end])}::${bounds.type}`
    : folded(bind(value));
  return `${orderOf(column)} ${sign} ${bound}`;
}
