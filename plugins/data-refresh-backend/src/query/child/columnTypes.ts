import { quotedIdentifier } from '@duckdb/node-api';
import type {
  ColumnType,
  ValueType,
} from 'backstage-plugin-data-refresh-node/driver';

/** A type with `integer[]` spelt as `{ list: 'integer' }`. */
export function shapeOf(
  type: ColumnType,
): Exclude<ColumnType, `${ValueType}[]`> {
  return typeof type === 'string' && type.endsWith('[]')
    ? { list: type.slice(0, -2) as ValueType }
    : (type as Exclude<ColumnType, `${ValueType}[]`>);
}

/** The name that readers of a dataset see. */
export function typeName(type: ColumnType): string {
  if (typeof type === 'string') {
    return type;
  }
  if ('list' in type) {
    return `${typeName(type.list)}[]`;
  }
  if ('map' in type) {
    return `map(${type.map.map(typeName).join(', ')})`;
  }
  const fields = type.struct.map(
    field => `${quotedIdentifier(field.name)} ${typeName(field.type)}`,
  );
  return `struct(${fields.join(', ')})`;
}

/** A map travels as a list of these. */
export function entryOf([key, value]: [ValueType, ColumnType]): ColumnType {
  return {
    struct: [
      { name: 'key', type: key },
      { name: 'value', type: value },
    ],
  };
}
