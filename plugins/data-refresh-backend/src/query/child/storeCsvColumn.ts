import { quotedIdentifier } from '@duckdb/node-api';
import type { ColumnType } from 'backstage-plugin-data-refresh-node/driver';
import { entryOf, shapeOf } from './columnTypes';
import { checkColumnNames, narrowIfAll, type RowsColumn } from './Rows';
import { isTimeType, storeTime, timeAsText } from './storeTime';

type Storage = Pick<RowsColumn, 'stored' | 'narrowing'>;

const ALWAYS_EXACT = [
  'boolean',
  'smallint',
  'integer',
  'bigint',
  'float',
  'double',
  'uuid',
];

/** How to store a cell of text that holds a value of the given type. */
export function storeCsvColumn(cell: string, type: ColumnType): Storage {
  if (typeof type !== 'string') {
    return { stored: fromJson(cell, type) };
  }
  if (type.endsWith('[]')) {
    // PostgreSQL's type does not say how many dimensions an array has.
    return textUnless(cell, `NOT prefix(${cell}, '[[')`, fromJson(cell, type));
  }
  if (ALWAYS_EXACT.includes(type)) {
    return { stored: `${cell}::${type}` };
  }
  if (isTimeType(type)) {
    return storeTime(cell, type);
  }
  switch (type) {
    case 'blob':
      return { stored: `unhex(substr(${cell}, 3))` };
    case 'decimal':
      return storeDecimal(cell);
    case 'date':
      // DuckDB's range is narrower than PostgreSQL's, and it silently drops "BC".
      return textUnless(
        cell,
        `TRY_CAST(${cell} AS ${type}) IS NOT NULL AND NOT suffix(${cell}, 'BC')`,
        `${cell}::${type}`,
      );
    default:
      return { stored: cell };
  }
}

function textUnless(cell: string, fits: string, stored: string): Storage {
  return { stored: cell, narrowing: narrowIfAll(cell, fits, stored) };
}

/** Parquet's decimals have one scale, 38 digits at most, and no NaN. */
function storeDecimal(cell: string): Storage {
  const scale = `strlen(split_part(${cell}, '.', 2))`;
  const digits = `max(strlen(replace(ltrim(${cell}, '-0'), '.', '')))`;
  const width = `max(strlen(${cell}))`;
  return {
    stored: cell,
    narrowing: {
      sql: `CASE
        WHEN count(${cell}) = 0 THEN '18, 0'
        WHEN bool_and(regexp_full_match(${cell}, '-?\\d+(\\.\\d+)?'))
          AND min(${scale}) = max(${scale}) AND ${digits} <= 38
        THEN if(${width} <= 18, '18, ', '38, ') || max(${scale}) END`,
      stored: size => `${cell}::DECIMAL(${size})`,
    },
  };
}

function fromJson(cell: string, type: ColumnType): string {
  return storeNested(`${cell}::JSON::${withTextLeaves(type)}`, type, 0);
}

/** A nested type as its JSON has it, with fields named by position. */
function withTextLeaves(type: ColumnType): string {
  const shape = shapeOf(type);
  if (typeof shape === 'string') {
    return 'VARCHAR';
  }
  if ('struct' in shape) {
    const fields = shape.struct.map(
      (field, index) => `f${index} ${withTextLeaves(field.type)}`,
    );
    return `STRUCT(${fields.join()})`;
  }
  return `${withTextLeaves('list' in shape ? shape.list : entryOf(shape.map))}[]`;
}

/** Inside a nested value, a leaf whose type might not hold it stays text. */
function storeNested(value: string, type: ColumnType, depth: number): string {
  const shape = shapeOf(type);
  if (typeof shape === 'string') {
    if (isTimeType(shape)) {
      return timeAsText(value, shape);
    }
    return ALWAYS_EXACT.includes(shape) ? `${value}::${shape}` : value;
  }
  if ('struct' in shape) {
    checkColumnNames(shape.struct.map(field => field.name));
    const fields = shape.struct.map(
      (field, index) =>
        `${quotedIdentifier(field.name)} := ${storeNested(`struct_extract(${value}, 'f${index}')`, field.type, depth)}`,
    );
    return `if(${value} IS NULL, NULL, struct_pack(${fields.join()}))`;
  }
  const item = `item${depth}`;
  const each = (itemType: ColumnType): string =>
    `list_transform(${value}, lambda ${item}: ${storeNested(item, itemType, depth + 1)})`;
  return 'list' in shape
    ? each(shape.list)
    : `map_from_entries(${each(entryOf(shape.map))})`;
}
