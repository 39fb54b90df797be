import type { Table } from '../../../sources/files/filesSettings';
import type { TableFile } from '../../../sources/files/StagedTable';
import { badFile, type Workspace } from '../Workspace';

const TOTAL = /^((grand )?totals?|sum|summe|gesamt|totaal|totale)\s*:?$/i;

/** A spreadsheet's closing total, read as data, would double every sum. */
export async function settleTotalRow(
  workspace: Workspace,
  file: TableFile,
  rows: string,
  { totalRow }: Table,
): Promise<void> {
  const isLast = `rowid = (SELECT max(rowid) FROM ${rows})`;
  const [last = []] = await workspace.rows<(string | null)[]>(
    `FROM ${rows} WHERE ${isLast}`,
  );
  const label = last.map(cell => cell?.trim()).find(Boolean);
  if (!label || !TOTAL.test(label) || last.length < 2 || totalRow === 'keep') {
    return;
  }
  if (totalRow !== 'drop') {
    throw badFile(
      file,
      `its last row, "${label}", looks like a total of the others. Set the table's totalRow option to drop or keep`,
    );
  }
  await workspace.rows(`DELETE FROM ${rows} WHERE ${isLast}`);
}
