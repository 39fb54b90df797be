import type { CsvColumnType } from 'backstage-plugin-data-refresh-node/driver';
import { narrowIfAll, type RowsColumn } from './Rows';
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
export function storeCsvColumn(cell: string, type: CsvColumnType): Storage {
  if (type.endsWith('[]')) {
    return storeList(cell, type.slice(0, -2));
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
  const width = `max(strlen(${cell}))`;
  return {
    stored: cell,
    narrowing: {
      sql: `CASE
        WHEN count(${cell}) = 0 THEN '18, 0'
        WHEN bool_and(regexp_full_match(${cell}, '-?\\d+(\\.\\d+)?'))
          AND min(${scale}) = max(${scale}) AND ${width} <= 38
        THEN if(${width} <= 18, '18, ', '38, ') || max(${scale}) END`,
      stored: size => `${cell}::DECIMAL(${size})`,
    },
  };
}

function storeList(cell: string, item: string): Storage {
  const texts = `${cell}::JSON::VARCHAR[]`;
  const list = isTimeType(item)
    ? `list_transform(${texts}, lambda item: ${timeAsText('item', item)})`
    : texts;
  return textUnless(
    cell,
    `NOT prefix(${cell}, '[[')`,
    ALWAYS_EXACT.includes(item) ? `${list}::${item}[]` : list,
  );
}
