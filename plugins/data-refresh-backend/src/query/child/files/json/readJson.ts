import { stat } from 'node:fs/promises';
import { quotedIdentifier, quotedString } from '@duckdb/node-api';
import { checkSameColumns } from '../checkSameColumns';
import { badFile, blameFile, type Copy } from '../problems';
import { placesIn, splitPlace, type Place } from '../values/Place';
import { checkDeclared } from '../values/inferType';
import type { Workspace } from '../Workspace';
import { areUsableNames, inferFields, keysOf } from './inferJsonType';
import { markNumbers } from './markNumbers';

const MAX_COLUMNS = 1_000;
const MAX_OBJECT_MB = 32;

/** Reads arrays of objects, or an object a line. Returns a SELECT of the rows. */
export async function readJson(
  workspace: Workspace,
  files: Copy[],
): Promise<string> {
  async function locate(place: bigint): Promise<Place> {
    const { index, n } = splitPlace(place);
    return { file: files[index], line: `row ${n}`, fixes: [] };
  }

  const parts = [];
  for (const [index, file] of files.entries()) {
    const objects = await loadObjects(workspace, file);
    const select = `SELECT json, ${placesIn(index, 'rowid + 1')} AS place FROM ${objects}`;
    const columns = await keysOf({ workspace, values: select, locate });
    const [anyRow] = await workspace.rows(`FROM ${objects} LIMIT 1`);
    if (anyRow) {
      parts.push({ file, select, columns });
    }
  }
  if (parts.length === 0) {
    throw badFile(files[0], 'it holds no objects, so its columns are unknown');
  }
  checkSameColumns(parts);
  const [{ file, columns }] = parts;
  if (!areUsableNames(columns) || columns.length > MAX_COLUMNS) {
    throw badFile(
      file,
      `its objects need 1 to ${MAX_COLUMNS} keys, none empty and no two differing only in case`,
    );
  }

  const values = parts.map(part => part.select).join(' UNION ALL ');
  const { table } = file;
  const names: string[] = [];
  const fields = await inferFields(
    { workspace, table, values, locate, path: [], names, depth: 0 },
    columns,
  );
  checkDeclared(file, names);
  const select = columns
    .map(quotedIdentifier)
    .map((name, i) => `${fields.converters[i](`fields.${name}`)} AS ${name}`);
  return `SELECT ${select.join()} FROM ${fields.table} AS fields`;
}

async function loadObjects(workspace: Workspace, file: Copy): Promise<string> {
  const { size } = await stat(file.path);
  const objects = await workspace
    .keep(
      `SELECT ${markNumbers('json')} AS json
       FROM read_json_objects(${quotedString(file.path)}, format = 'auto',
         maximum_object_size = ${Math.min(size + 1, MAX_OBJECT_MB * 1024 ** 2)},
         hive_partitioning = false)`,
    )
    .catch(error => Promise.reject(explain(file, error)));
  const [stray] = await workspace.rows<[bigint]>(
    `SELECT rowid + 1 FROM ${objects}
     WHERE json_type(json) IS DISTINCT FROM 'OBJECT' LIMIT 1`,
  );
  if (stray) {
    throw badFile(file, `row ${stray[0]} is not a JSON object`);
  }
  return objects;
}

/** DuckDB's message names an option that users cannot set. */
function explain(file: Copy, error: Error): Error {
  return error.message.includes('"maximum_object_size" of')
    ? badFile(file, `an object in it is over ${MAX_OBJECT_MB} MB`)
    : blameFile(file, error);
}
