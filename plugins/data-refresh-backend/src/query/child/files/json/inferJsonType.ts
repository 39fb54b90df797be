import { quotedIdentifier, quotedString } from '@duckdb/node-api';
import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import type { ValueOptions } from '../conversions';
import type { ColumnType } from '../../../sources/files/filesSettings';
import { inferType, type Converter } from '../inferType';
import type { Workspace } from '../Workspace';
import { kindOf, textOf, unmarkNumbers } from './markNumbers';

// Wider or deeper objects are maps or trees, not records, and stay JSON.
const MAX_NESTED_KEYS = 200;
const MAX_DEPTH = 6;

// A string of digits stays a string: JSON has said that it is not a number.
const TYPES_OF_KIND: Record<string, ColumnType[]> = {
  BOOLEAN: ['boolean'],
  NUMBER: ['bigint', 'decimal', 'double'],
  VARCHAR: ['date', 'timestamp', 'timestamptz'],
};

interface JsonValues {
  workspace: Workspace;
  /** A query whose one column, `json`, holds every value. */
  values: string;
  name: string;
  options: ValueOptions;
  depth: number;
}

/** The keys of JSON objects, in the order in which they first appear. */
export async function keysOf(
  workspace: Workspace,
  values: string,
): Promise<string[]> {
  const [repeated] = await workspace.rows(
    `FROM (SELECT json_keys(json) AS keys FROM (${values}))
     WHERE len(keys) <> list_unique(keys) LIMIT 1`,
  );
  if (repeated) {
    throw new SourceError(
      'query_error',
      `A JSON object repeats one of its keys: ${repeated[0]}`,
    );
  }
  const keys = await workspace.rows<[string]>(`
    SELECT key FROM (
      SELECT unnest(keys) AS key, generate_subscripts(keys, 1) AS place, row
      FROM (SELECT json_keys(json) AS keys, row_number() OVER () AS row FROM (${values}))
    ) GROUP BY key ORDER BY min((row, place))`);
  return keys.map(([key]) => key);
}

/** DuckDB's names ignore case and cannot be empty. */
export function areUsableNames(keys: string[]): boolean {
  const distinct = new Set(keys.map(key => key.toLowerCase()));
  return keys.length > 0 && distinct.size === keys.length && !distinct.has('');
}

/** Splits objects into a table with a column of JSON for each key, and types each column. */
export async function inferFields(
  objects: JsonValues,
  keys: string[],
): Promise<{ table: string; split: Converter; converters: Converter[] }> {
  const { workspace, values, depth } = objects;
  const shape = JSON.stringify(
    Object.fromEntries(keys.map(key => [key, 'JSON'])),
  );
  const split: Converter = json => `from_json(${json}, ${quotedString(shape)})`;
  const table = await workspace.keep(
    `SELECT unnest(${split('json')}) FROM (${values})`,
  );
  const converters = [];
  for (const name of keys) {
    converters.push(
      await inferJsonType({
        ...objects,
        name,
        values: `SELECT ${quotedIdentifier(name)} AS json FROM ${table}`,
        depth: depth + 1,
      }),
    );
  }
  return { table, split, converters };
}

async function inferJsonType(column: JsonValues): Promise<Converter> {
  const { workspace, values, name, options, depth } = column;
  const found = await workspace.rows<[string]>(
    `SELECT DISTINCT ${kindOf('json')} FROM (${values}) WHERE json <> 'null'`,
  );
  const kinds = found.map(([kind]) => kind);
  const only = kinds.length === 1 ? kinds[0] : undefined;

  if (kinds.every(kind => kind in TYPES_OF_KIND)) {
    const convert = await inferType(workspace, {
      ...options,
      name,
      cells: `SELECT ${textOf('json')} AS cell FROM (${values})`,
      allowed: only ? TYPES_OF_KIND[only] : [],
    });
    return json => convert(textOf(json));
  }
  if (only === 'ARRAY' && depth < MAX_DEPTH) {
    const items: Converter = json => `from_json(${json}, '["JSON"]')`;
    const convert = await inferJsonType({
      ...column,
      values: `SELECT unnest(${items('json')}) AS json FROM (${values})`,
      depth: depth + 1,
    });
    const item = `item${depth}`;
    return json =>
      `list_transform(${items(json)}, lambda ${item}: ${convert(item)})`;
  }
  if (only === 'OBJECT' && depth < MAX_DEPTH) {
    const keys = await keysOf(workspace, values);
    if (keys.length <= MAX_NESTED_KEYS && areUsableNames(keys)) {
      return inferStruct(column, keys);
    }
  }
  return unmarkNumbers;
}

async function inferStruct(
  column: JsonValues,
  keys: string[],
): Promise<Converter> {
  const { split, converters } = await inferFields(column, keys);
  const object = `object${column.depth}`;
  const fields = keys.map(
    (key, index) =>
      `${quotedIdentifier(key)} := ${converters[index](`${object}[${quotedString(key)}]`)}`,
  );
  // The lambda names the split object, so that it is parsed only once.
  return json =>
    `list_transform([${split(json)}], lambda ${object}:
      if(${object} IS NULL, NULL, struct_pack(${fields.join()})))[1]`;
}
