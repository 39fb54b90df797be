import { quotedString } from '@duckdb/node-api';
import { badFile, lineWord, quoted } from '../problems';
import { trimmed } from '../values/sql';
import type { Workspace } from '../Workspace';
import { usableNames } from './findHeader';
import type { Grid, NamedCell } from './Grid';

/** Names the columns, and checks the header against the rows. */
export async function nameCells(
  workspace: Workspace,
  { file, rows, header: { names, skip }, lineOf }: Grid,
): Promise<NamedCell[]> {
  const word = lineWord(file.table);
  const columns = names.map((name, index) => ({ cell: `c${index}`, name }));
  const isHeader = columns.map(
    ({ cell, name }) =>
      `${trimmed(`replace(coalesce(${cell}, ''), '\ufeff', '')`)} = ${quotedString(name)}`,
  );
  const isUsed = columns.map(({ cell, name }) =>
    name ? 'true' : `EXISTS (FROM ${rows} WHERE trim(${cell}) <> '')`,
  );
  const [[repeat, ...inUse]] = await workspace.rows<
    [bigint | null, ...boolean[]]
  >(
    `SELECT (SELECT min(n) FROM ${rows} WHERE ${isHeader.join(' AND ')}), ${isUsed.join()}`,
  );
  if (repeat !== null && names.length > 1) {
    const line = await lineOf(Number(repeat));
    throw badFile(file, `its header is repeated on ${word} ${line}`);
  }

  // Spreadsheets pad rows with empty cells, and R and pandas leave the heading
  // of their row labels blank.
  const used = columns
    .filter((_, index) => inUse[index])
    .map(({ cell, name }) => ({
      cell,
      name: !name && cell === 'c0' ? 'column1' : name,
    }));
  const folded = used.map(({ name }) => name.toLowerCase());
  const bad = used.find(
    ({ name }, index) => !name || folded.indexOf(folded[index]) !== index,
  );
  if (bad) {
    const problem = bad.name
      ? `names two columns ${quoted(bad.name)}`
      : `has no name for column ${Number(bad.cell.slice(1)) + 1}`;
    throw badFile(file, `the header on ${word} ${skip + 1} ${problem}`, [
      {
        when: 'To name the columns yourself',
        options: { skip: skip + 1, columns: usableNames(names) },
      },
      { when: `If that ${word} is a title`, options: { skip: skip + 1 } },
    ]);
  }
  return used;
}
