import {
  DuckDBTypeId,
  quotedIdentifier,
  quotedString,
  type DuckDBType,
} from '@duckdb/node-api';

/** SQL for a value as JSON that loses nothing when JavaScript parses it. */
export function jsonValue(value: string, type: DuckDBType, depth = 0): string {
  const item = `item${depth}`;
  switch (type.typeId) {
    case DuckDBTypeId.BOOLEAN:
    case DuckDBTypeId.SMALLINT:
    case DuckDBTypeId.INTEGER:
      return `to_json(${value})`;
    case DuckDBTypeId.BIGINT:
    case DuckDBTypeId.HUGEINT:
    case DuckDBTypeId.BIGNUM: {
      const { MIN_SAFE_INTEGER: min, MAX_SAFE_INTEGER: max } = Number;
      const small = `TRY_CAST(${value}::VARCHAR AS BIGINT)`;
      const number = type.typeId === DuckDBTypeId.BIGINT ? value : small;
      return `if(${number} BETWEEN ${min} AND ${max}, to_json(${number}), to_json(${value}::VARCHAR))`;
    }
    case DuckDBTypeId.FLOAT:
    case DuckDBTypeId.DOUBLE: {
      // Cast through text, or the float 0.1 would widen to 0.10000000149011612.
      const number =
        type.typeId === DuckDBTypeId.FLOAT
          ? `${value}::VARCHAR::DOUBLE`
          : value;
      return `if(isfinite(${value}), to_json(${number}), to_json(${textValue(value, type)}))`;
    }
    case DuckDBTypeId.LIST:
      return `to_json(list_transform(${value}, lambda ${item}: ${jsonValue(item, type.valueType, depth + 1)}))`;
    case DuckDBTypeId.MAP:
      return `to_json(map_from_entries(list_transform(map_entries(${value}), lambda ${item}: (
        ${textValue(`${item}['key']`, type.keyType, depth + 1)},
        ${jsonValue(`${item}['value']`, type.valueType, depth + 1)}))))`;
    case DuckDBTypeId.STRUCT: {
      const fields = type.entryNames.map((name, index) => {
        const field = `struct_extract(${value}, ${quotedString(name)})`;
        return `${quotedIdentifier(name)} := ${jsonValue(field, type.entryTypes[index], depth)}`;
      });
      return `if(${value} IS NULL, NULL, to_json(struct_pack(${fields.join()})))`;
    }
    default:
      return `to_json(${textValue(value, type)})`;
  }
}

/** SQL for a value as text, the same in any time zone. */
export function textValue(value: string, type: DuckDBType, depth = 0): string {
  const text = `${value}::VARCHAR`;
  switch (type.typeId) {
    case DuckDBTypeId.FLOAT:
    case DuckDBTypeId.DOUBLE:
      return `CASE WHEN isnan(${value}) THEN 'NaN'
        WHEN isinf(${value}) THEN if(${value} > 0, 'Infinity', '-Infinity')
        ELSE ${text} END`;
    case DuckDBTypeId.TIMESTAMP:
    case DuckDBTypeId.TIMESTAMP_NS:
      return isoTimestamp(text);
    case DuckDBTypeId.TIMESTAMP_TZ: {
      const utc = isoTimestamp(`make_timestamp(epoch_us(${value}))::VARCHAR`);
      return `if(isfinite(${value}), ${utc} || 'Z', ${text})`;
    }
    case DuckDBTypeId.DECIMAL:
      // With no room for a whole part, DuckDB writes .5 for 0.5.
      return type.width === type.scale ? `replace(${text}, '.', '0.')` : text;
    case DuckDBTypeId.BLOB:
      return `('\\x' || lower(hex(${value})))`;
    case DuckDBTypeId.LIST:
    case DuckDBTypeId.MAP:
    case DuckDBTypeId.STRUCT:
      return `${jsonValue(value, type, depth)}::VARCHAR`;
    default:
      return text;
  }
}

function isoTimestamp(text: string): string {
  return `replace(replace(${text}, ' ', 'T'), 'T(BC)T', ' (BC) ')`;
}
