import {
  DuckDBTypeId,
  quotedIdentifier,
  type DuckDBType,
} from '@duckdb/node-api';
import type { RowsColumn } from './Rows';

type Leaf = [logical: string, stored: string];

const exact = (type: string): Leaf => [type, type];
const asText = (type: string): Leaf => [type, 'text'];

// Other types are stored as text. Parquet would make a double of a HUGEINT, and
// cut an interval to milliseconds.
const LEAVES: Partial<Record<DuckDBTypeId, Leaf>> = {
  [DuckDBTypeId.BOOLEAN]: exact('boolean'),
  [DuckDBTypeId.TINYINT]: exact('smallint'),
  [DuckDBTypeId.UTINYINT]: exact('smallint'),
  [DuckDBTypeId.SMALLINT]: exact('smallint'),
  [DuckDBTypeId.USMALLINT]: exact('integer'),
  [DuckDBTypeId.INTEGER]: exact('integer'),
  [DuckDBTypeId.SQLNULL]: exact('integer'),
  [DuckDBTypeId.UINTEGER]: exact('bigint'),
  [DuckDBTypeId.BIGINT]: exact('bigint'),
  [DuckDBTypeId.UBIGINT]: ['hugeint', 'decimal(20,0)'],
  [DuckDBTypeId.HUGEINT]: asText('hugeint'),
  [DuckDBTypeId.UHUGEINT]: asText('bignum'),
  [DuckDBTypeId.BIGNUM]: asText('bignum'),
  [DuckDBTypeId.FLOAT]: exact('float'),
  [DuckDBTypeId.DOUBLE]: exact('double'),
  [DuckDBTypeId.DATE]: exact('date'),
  [DuckDBTypeId.TIME]: exact('time'),
  [DuckDBTypeId.TIME_NS]: asText('time_ns'),
  [DuckDBTypeId.TIME_TZ]: asText('timetz'),
  [DuckDBTypeId.TIMESTAMP_S]: exact('timestamp'),
  [DuckDBTypeId.TIMESTAMP_MS]: exact('timestamp'),
  [DuckDBTypeId.TIMESTAMP]: exact('timestamp'),
  [DuckDBTypeId.TIMESTAMP_NS]: exact('timestamp_ns'),
  [DuckDBTypeId.TIMESTAMP_TZ]: exact('timestamptz'),
  [DuckDBTypeId.INTERVAL]: asText('interval'),
  [DuckDBTypeId.UUID]: exact('uuid'),
  [DuckDBTypeId.BLOB]: exact('blob'),
};

/** The logical type of a DuckDB column, and how to store its values. */
export function storeDuckDbColumn(
  cell: string,
  type: DuckDBType,
): Omit<RowsColumn, 'name'> {
  const logical = spell(type, ([name]) => name);
  const stored = `${cell}::${spell(type, ([, name]) => name)}`;
  switch (type.typeId) {
    case DuckDBTypeId.DECIMAL:
      // The precision can vary with the data, so the logical type omits it.
      return { type: 'decimal', stored };
    case DuckDBTypeId.HUGEINT:
      // Every sum of integers is a HUGEINT, so keep it numeric if it fits.
      return {
        type: logical,
        stored,
        narrowing: {
          sql: `nullif(count(${cell}) = count(TRY_CAST(${cell} AS DECIMAL(38, 0))), false)`,
          stored: () => `${cell}::DECIMAL(38, 0)`,
        },
      };
    default:
      return { type: logical, stored };
  }
}

/** Writes a type as DuckDB reads it, with the chosen name for each leaf. */
function spell(type: DuckDBType, choose: (leaf: Leaf) => string): string {
  switch (type.typeId) {
    case DuckDBTypeId.LIST:
    case DuckDBTypeId.ARRAY:
      return `${spell(type.valueType, choose)}[]`;
    case DuckDBTypeId.MAP:
      return `map(${spell(type.keyType, choose)}, ${spell(type.valueType, choose)})`;
    case DuckDBTypeId.STRUCT: {
      const fields = type.entryNames.map(
        (name, index) =>
          `${quotedIdentifier(name)} ${spell(type.entryTypes[index], choose)}`,
      );
      return `struct(${fields.join(', ')})`;
    }
    case DuckDBTypeId.DECIMAL:
      return `decimal(${type.width},${type.scale})`;
    default:
      return choose(
        LEAVES[type.typeId] ?? asText(type.alias === 'JSON' ? 'json' : 'text'),
      );
  }
}
