import {
  quotedIdentifier,
  quotedString,
  type DuckDBConnection,
} from '@duckdb/node-api';
import { jsonValue, textValue } from '../formatValue';
import type { StoredColumn, StoredTable } from '../openParquet';
import { FORMULA, inertText, NEGATIVE_NUMBER } from './inertText';

function inertCell(text: string): string {
  const test = ({ source }: RegExp): string =>
    `regexp_matches(${text}, ${quotedString(source)})`;
  return `if(${test(FORMULA)} AND NOT ${test(NEGATIVE_NUMBER)}, '''' || ${text}, ${text})`;
}

/** Writes a query's result. `names` stay outside it, where they cannot be taken for its cells. */
export async function copyTo(
  duckdb: DuckDBConnection,
  select: { from: string; values: string[]; names: string[] },
  path: string,
  options: string,
): Promise<void> {
  const { from, values, names } = select;
  await duckdb.run(
    `COPY (FROM (SELECT ${values.join()} FROM ${from}) AS result(${names.map(quotedIdentifier).join()}))
     TO ${quotedString(path)} (${options})`,
  );
}

export const JSON_ARRAY = 'FORMAT json, ARRAY true';

export function jsonCell({ cell, cellType }: StoredColumn): string {
  return jsonValue(cell, cellType);
}

/** Writes one array of row objects. */
export function writeJson(
  duckdb: DuckDBConnection,
  { from, columns }: StoredTable,
  path: string,
): Promise<void> {
  const values = columns.map(jsonCell);
  const names = columns.map(({ name }) => name);
  return copyTo(duckdb, { from, values, names }, path, JSON_ARRAY);
}

/** Unless `exact` is set, text that a spreadsheet would run gets a leading apostrophe. */
export function writeCsv(
  duckdb: DuckDBConnection,
  { from, columns }: StoredTable,
  path: string,
  exact: boolean = false,
): Promise<void> {
  const values = columns.map(({ cell, cellType, type }) => {
    const text = textValue(cell, cellType);
    return type === 'text' && !exact ? inertCell(text) : text;
  });
  const names = columns.map(({ name }) => (exact ? name : inertText(name)));
  const options = 'FORMAT csv, HEADER true';
  return copyTo(duckdb, { from, values, names }, path, options);
}
