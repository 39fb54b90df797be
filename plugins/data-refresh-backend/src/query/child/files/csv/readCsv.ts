import { quotedIdentifier, quotedString } from '@duckdb/node-api';
import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import { checkSameColumns } from '../checkSameColumns';
import { inferType } from '../inferType';
import type {
  StagedTable,
  TableFile,
} from '../../../sources/files/StagedTable';
import type { Workspace } from '../Workspace';
import { loadCsvFile, type CsvPart } from './loadCsvFile';

/** Reads files as text, then types each column. Returns a SELECT of the rows. */
export async function readCsv(
  workspace: Workspace,
  files: TableFile[],
  table: StagedTable,
): Promise<string> {
  const parts: CsvPart[] = [];
  for (const file of files) {
    parts.push(await loadCsvFile(workspace, file, table));
  }
  checkSameColumns(parts);
  const [{ columns, file }] = parts;
  const declared = new Map(Object.entries(table.types ?? {}));
  const unknown = [...declared.keys()].find(name => !columns.includes(name));
  if (unknown !== undefined) {
    throw new SourceError(
      'schema_drift',
      `${file.name} has no column "${unknown}", which the table's types option names`,
    );
  }

  const rows = await combine(workspace, parts);
  const select = [];
  for (const name of columns) {
    const cell = withoutNullValues(`cells.${quotedIdentifier(name)}`, table);
    const convert = await inferType(workspace, {
      ...table,
      name,
      cells: `SELECT ${cell} AS cell FROM ${rows} AS cells`,
      declared: declared.get(name),
      // Semicolons are the mark of a locale that writes a thousand as 1.000.
      dotMayGroup: parts.some(part => part.delimiter === ';'),
    });
    select.push(`${convert(cell)} AS ${quotedIdentifier(name)}`);
  }
  return `SELECT ${select.join()} FROM ${rows} AS cells`;
}

async function combine(
  workspace: Workspace,
  parts: CsvPart[],
): Promise<string> {
  const [first, ...others] = parts;
  if (others.length === 0) {
    return `(${first.select})`;
  }
  const rows = await workspace.keep(first.select);
  for (const { select } of others) {
    await workspace.rows(`INSERT INTO ${rows} BY NAME ${select}`);
  }
  return rows;
}

function withoutNullValues(cell: string, { nullValues }: StagedTable): string {
  return nullValues?.length
    ? `if(trim(${cell}) IN (${nullValues.map(quotedString).join()}), NULL, ${cell})`
    : cell;
}
