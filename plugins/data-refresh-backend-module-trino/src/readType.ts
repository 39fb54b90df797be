import type {
  ColumnType,
  RowValue,
  ValueType,
} from 'backstage-plugin-data-refresh-node/driver';
import type { TypeSignature } from './Page';
import { withOffset } from './withOffset';

/** A type of Trino's in the portal's terms. */
export interface Reading {
  type: ColumnType;
  /** Turns a value that is not NULL into a row's. Most need no change. */
  convert?(value: never): RowValue;
}

interface Field {
  fieldName?: { name: string };
  typeSignature: TypeSignature;
}

const UNCHANGED: Partial<Record<string, ValueType>> = {
  boolean: 'boolean',
  tinyint: 'smallint',
  smallint: 'smallint',
  integer: 'integer',
  bigint: 'bigint',
  decimal: 'decimal',
  real: 'float',
  double: 'double',
  char: 'text',
  varchar: 'text',
  json: 'json',
  uuid: 'uuid',
  date: 'date',
  time: 'time',
  'time with time zone': 'timetz',
  timestamp: 'timestamp',
  'interval day to second': 'interval',
  'interval year to month': 'interval',
};

export function read({ convert }: Reading, value: unknown): RowValue {
  return value === null || !convert
    ? (value as RowValue)
    : convert(value as never);
}

function readMap(key: Reading, item: Reading): Reading {
  // Keys are those of a JSON object, so a nested one is Trino's text for it.
  const [keyType, keyReading] =
    typeof key.type === 'string'
      ? [key.type as ValueType, key]
      : ['text' as const, { type: 'text' as const }];
  return {
    type: { map: [keyType, item.type] },
    convert: (map: object) =>
      Object.entries(map).map(([name, value]) => [
        read(keyReading, name),
        read(item, value),
      ]),
  };
}

function readRow(fields: Field[], column: string): Reading {
  const readings = fields.map(field => readType(field.typeSignature, column));
  return {
    type: {
      struct: fields.map(({ fieldName }, index) => ({
        name: fieldName?.name ?? `field${index}`,
        type: readings[index].type,
      })),
    },
    convert: (row: unknown[]) =>
      readings.map((field, index) => read(field, row[index])),
  };
}

export function readType(signature: TypeSignature, column: string): Reading {
  const rawType = signature.rawType.toLowerCase();
  const parameters = signature.arguments.map(({ value }) => value);
  const inner = (index: number): Reading =>
    readType(parameters[index] as TypeSignature, column);

  switch (rawType) {
    case 'array': {
      const item = inner(0);
      return {
        type: { list: item.type },
        convert: (list: unknown[]) => list.map(value => read(item, value)),
      };
    }
    case 'map':
      return readMap(inner(0), inner(1));
    case 'row':
      return readRow(parameters as Field[], column);
    case 'timestamp with time zone':
      return {
        type: 'timestamptz',
        convert: (text: string) => withOffset(text, column),
      };
    case 'varbinary':
      return {
        type: 'blob',
        convert: (text: string) => Buffer.from(text, 'base64'),
      };
    default: {
      const type = UNCHANGED[rawType];
      return type
        ? { type }
        : {
            type: 'text',
            convert: (value: unknown) =>
              typeof value === 'string' ? value : JSON.stringify(value),
          };
    }
  }
}
