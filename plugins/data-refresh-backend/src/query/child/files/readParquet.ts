import { quotedString } from '@duckdb/node-api';
import { checkSameColumns } from './checkSameColumns';
import { badFile, blameFile, type Copy } from './problems';
import type { Workspace } from './Workspace';

/** Returns a SELECT of the files' rows. */
export async function readParquet(
  workspace: Workspace,
  files: Copy[],
): Promise<string> {
  const parts = [];
  for (const file of files) {
    parts.push({ file, columns: await describe(workspace, file) });
  }
  // Types are compared too, or DuckDB would round to a type in common.
  checkSameColumns(parts);
  return selectFrom(files);
}

async function describe(workspace: Workspace, file: Copy): Promise<string[]> {
  const columns = await workspace
    .rows<[string, string]>(`DESCRIBE ${selectFrom([file])}`)
    .catch(error => Promise.reject(blameFile(file, error)));
  const [tooWide] = await workspace.rows<[string]>(
    `SELECT name FROM parquet_schema(${quotedString(file.path)}) WHERE precision > 38`,
  );
  if (tooWide) {
    throw badFile(
      file,
      `column "${tooWide[0]}" is a decimal of over 38 digits, which would be rounded`,
    );
  }
  return columns.map(([name, type]) => `${name} ${type}`);
}

function selectFrom(files: Copy[]): string {
  const paths = files.map(file => quotedString(file.path));
  return `FROM read_parquet([${paths.join()}], hive_partitioning = false)`;
}
