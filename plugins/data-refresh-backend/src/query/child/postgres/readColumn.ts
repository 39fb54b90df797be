import type {
  CsvColumnType,
  ValueType,
} from 'backstage-plugin-data-refresh-node/driver';

// The OIDs of built-in types never change. Any other type is read as text.
const TYPES: [name: string, oid: number, arrayOid: number, ValueType][] = [
  ['bool', 16, 1000, 'boolean'],
  ['bytea', 17, 1001, 'blob'],
  ['name', 19, 1003, 'text'],
  ['int8', 20, 1016, 'bigint'],
  ['int2', 21, 1005, 'smallint'],
  ['int4', 23, 1007, 'integer'],
  ['text', 25, 1009, 'text'],
  ['oid', 26, 1028, 'bigint'],
  ['json', 114, 199, 'json'],
  ['float4', 700, 1021, 'float'],
  ['float8', 701, 1022, 'double'],
  ['money', 790, 791, 'decimal'],
  ['bpchar', 1042, 1014, 'text'],
  ['varchar', 1043, 1015, 'text'],
  ['date', 1082, 1182, 'date'],
  ['time', 1083, 1183, 'time'],
  ['timestamp', 1114, 1115, 'timestamp'],
  ['timestamptz', 1184, 1185, 'timestamptz'],
  ['interval', 1186, 1187, 'interval'],
  ['timetz', 1266, 1270, 'timetz'],
  ['numeric', 1700, 1231, 'decimal'],
  ['uuid', 2950, 2951, 'uuid'],
  ['jsonb', 3802, 3807, 'json'],
];

/** A column's type, and the SQL that writes it as the driver contract asks. */
export function readColumn(
  cell: string,
  typeOid: number,
): { type: CsvColumnType; sql: string } {
  const found = TYPES.find(([, ...oids]) => oids.includes(typeOid));
  if (!found) {
    return { type: 'text', sql: cell };
  }
  const [name, oid, , type] = found;
  // As text, money has the symbol and separators of the server's locale.
  const isMoney = name === 'money';
  if (typeOid === oid) {
    return { type, sql: isMoney ? `${cell}::numeric` : cell };
  }
  return {
    type: `${type}[]`,
    sql: `array_to_json(${cell}${isMoney ? '::numeric[]' : ''}::text[])`,
  };
}
