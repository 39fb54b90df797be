import { DuckDBTypeId, VARCHAR } from '@duckdb/node-api';
import { textValue } from '../formatValue';
import type { StoredColumn } from '../openParquet';
import { castFromText } from './castFromText';

const NUMBER =
  /^(smallint|integer|bigint|hugeint|bignum|decimal|float|double)$/;

/** A column's values as text that equals the other column's wherever the values are equal. */
function commonText(column: StoredColumn, other: StoredColumn): string {
  const { cell, cellType, type } = column;
  const text = textValue(cell, cellType);
  if (NUMBER.test(type) && NUMBER.test(other.type)) {
    return `regexp_replace(${text}, '\\.0+$|(\\.\\d*[1-9])0+$', '\\1')`;
  }
  if (type === other.type && cellType.typeId === DuckDBTypeId.VARCHAR) {
    const value = castFromText(cell, String(other.cellType));
    return `coalesce(${textValue(`(${value})`, other.cellType)}, ${cell})`;
  }
  return text;
}

/**
 * Gives one column of two snapshots the same type. How a column is stored
 * follows its data: one zero date makes text of every date, and one more
 * digit changes the scale of every decimal.
 */
export function alignColumns(
  before: StoredColumn,
  after: StoredColumn,
): [StoredColumn, StoredColumn] {
  const sameType = before.type === after.type;
  if (sameType && String(before.cellType) === String(after.cellType)) {
    return [before, after];
  }
  const asText = (column: StoredColumn, other: StoredColumn): StoredColumn => ({
    name: column.name,
    type: sameType ? column.type : 'text',
    cell: commonText(column, other),
    cellType: VARCHAR,
  });
  return [asText(before, after), asText(after, before)];
}
