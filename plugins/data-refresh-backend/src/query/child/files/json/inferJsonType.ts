import { quotedIdentifier, quotedString } from '@duckdb/node-api';
import type { StagedTable } from '../../../sources/files/StagedTable';
import { badFile, quoted } from '../problems';
import type { TextColumn } from '../values/Column';
import { inferType } from '../values/inferType';
import type { TextSql } from '../values/sql';
import type { Workspace } from '../Workspace';
import { kindOf, textOf, unmarkNumbers } from './markNumbers';

// Wider or deeper objects are maps or trees, not records, and stay JSON.
const MAX_NESTED_KEYS = 200;
const MAX_DEPTH = 6;

const SCALARS = ['BOOLEAN', 'NUMBER', 'VARCHAR'];
// No key is likely to be called this.
const PLACE = '"files.place"';

interface JsonValues {
  workspace: Workspace;
  table: StagedTable;
  /** A query of every value as `json`, with the `place` of its row. */
  values: string;
  locate: TextColumn['locate'];
  /** The keys that lead to the values. */
  path: string[];
  /** Collects the name of each column, such as `address.zip`. */
  names: string[];
  depth: number;
}

/** The keys of JSON objects, in the order in which they first appear. */
export async function keysOf({
  workspace,
  values,
  locate,
}: Pick<JsonValues, 'workspace' | 'values' | 'locate'>): Promise<string[]> {
  const [repeated] = await workspace.rows<[string[], bigint]>(
    `FROM (SELECT json_keys(json) AS keys, place FROM (${values}))
     WHERE len(keys) <> list_unique(keys) LIMIT 1`,
  );
  if (repeated) {
    const [names, place] = repeated;
    const { file, line } = await locate(place);
    const name = names.sort().find((each, index) => each === names[index + 1])!;
    throw badFile(file, `an object in ${line} repeats the key ${quoted(name)}`);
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
): Promise<{ table: string; split: TextSql; converters: TextSql[] }> {
  const { workspace, values, depth } = objects;
  const shape = JSON.stringify(
    Object.fromEntries(keys.map(key => [key, 'JSON'])),
  );
  const split: TextSql = json => `from_json(${json}, ${quotedString(shape)})`;
  const table = await workspace.keep(
    `SELECT place AS ${PLACE}, unnest(${split('json')}) FROM (${values})`,
  );
  const converters = [];
  for (const name of keys) {
    converters.push(
      await inferJsonType({
        ...objects,
        path: [...objects.path, name],
        values: `SELECT ${quotedIdentifier(name)} AS json, ${PLACE} AS place FROM ${table}`,
        depth: depth + 1,
      }),
    );
  }
  return { table, split, converters };
}

async function inferJsonType(column: JsonValues): Promise<TextSql> {
  const { workspace, table, values, locate, depth } = column;
  const name = column.path.join('.');
  column.names.push(name);
  const found = await workspace.rows<[string, boolean]>(
    `SELECT ${kindOf('json')} AS kind, bool_or(contains(json, '.'))
     FROM (${values}) WHERE json <> 'null' GROUP BY kind`,
  );
  const only = found.length === 1 ? found[0][0] : undefined;

  if (found.every(([kind]) => SCALARS.includes(kind))) {
    const text: TextSql = json => textOf(json, table.decimalSeparator);
    const convert = await inferType(workspace, {
      table,
      name,
      cells: `SELECT ${text('json')} AS cell, place FROM (${values})`,
      locate,
      hasNumbers: found.some(([kind, point]) => kind === 'NUMBER' && point),
      pointIsUsual: true,
    });
    return json => convert(text(json));
  }
  if (only === 'ARRAY' && depth < MAX_DEPTH) {
    const items: TextSql = json => `from_json(${json}, '["JSON"]')`;
    const convert = await inferJsonType({
      ...column,
      values: `SELECT unnest(${items('json')}) AS json, place FROM (${values})`,
      depth: depth + 1,
    });
    const item = `item${depth}`;
    return json =>
      `list_transform(${items(json)}, lambda ${item}: ${convert(item)})`;
  }
  if (only === 'OBJECT' && depth < MAX_DEPTH) {
    const keys = await keysOf(column);
    if (keys.length <= MAX_NESTED_KEYS && areUsableNames(keys)) {
      return inferStruct(column, keys);
    }
  }
  return unmarkNumbers;
}

async function inferStruct(
  column: JsonValues,
  keys: string[],
): Promise<TextSql> {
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
