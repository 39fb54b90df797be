import type {
  RowValue,
  TableMetadata,
} from 'backstage-plugin-data-refresh-node/driver';
import { quoteName, quoteText } from '../quoting';
import type { Session } from './Session';

type Row = Record<string, RowValue | undefined>;

/** Snowflake does not see every change to tables of these kinds. */
const INEXACT = ['is_external', 'is_hybrid', 'is_iceberg', 'is_event'];

async function readRows(session: Session, sql: string): Promise<Row[]> {
  const { columns, batches } = await session.query(sql);
  const rows: Row[] = [];
  for await (const batch of batches) {
    rows.push(
      ...batch.map(row =>
        Object.fromEntries(columns.map(({ name }, i) => [name, row[i]])),
      ),
    );
  }
  return rows;
}

/** Uses only statements that need no warehouse. INFORMATION_SCHEMA would wake one. */
export async function readMetadata(
  session: Session,
  names: string[],
): Promise<TableMetadata | undefined> {
  const name = names.at(-1)!;
  const quoted = names.map(quoteName);
  async function show(kind: 'tables' | 'objects'): Promise<Row | undefined> {
    // LIKE ignores case and takes `_` for any character, so it finds too many.
    const pattern = quoteText(name.replace(/\W/gu, '_'));
    const schema = quoted.slice(0, -1).join('.');
    const sql = `show ${kind} like ${pattern} in schema ${schema}`;
    return (await readRows(session, sql)).find(row => row.name === name);
  }

  const table = await show('tables');
  if (!table) {
    // A view exists, but has no metadata.
    return (await show('objects')) && {};
  }
  if (INEXACT.some(flag => table[flag] === 'Y')) {
    return {};
  }
  const [{ nanoseconds }] = await readRows(
    session,
    `select system$last_change_commit_time(${quoteText(quoted.join('.'))}) as "nanoseconds"`,
  );
  return {
    rowCount: table.rows?.toString(),
    // A clone that replaces a table may have had no change of its own.
    changedAt: Math.max(
      Math.round(Number(nanoseconds) / 1e6),
      Date.parse(String(table.created_on)),
    ),
  };
}
