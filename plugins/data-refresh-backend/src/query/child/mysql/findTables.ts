import type { Connection, RowDataPacket } from 'mysql2/promise';
import { tokensOf } from './trimStatement';

export interface NamedTable {
  schema: string;
  name: string;
  isTransactional: boolean;
}

/** What some SQL may read. A name that only looks like a table's counts too. */
export interface Reach {
  tables: NamedTable[];
  /** The SQL of the views on the way. Empty text where the account may not see it. */
  views: string[];
}

const TABLES = `
  SELECT table_schema AS \`schema\`, table_name AS name, table_type AS type, engine AS engine
  FROM information_schema.tables
  WHERE table_schema NOT IN ('information_schema', 'performance_schema', 'sys')`;

/**
 * Finds the tables that SQL names, directly or through views. A view whose SQL
 * is hidden stands for every table of its database.
 */
export async function findTables(
  connection: Connection,
  sql: string,
): Promise<Reach> {
  const ask = async (
    text: string,
    values: unknown[] = [],
  ): Promise<RowDataPacket[]> =>
    (await connection.query<RowDataPacket[]>(text, values))[0];
  const found = new Map<string, RowDataPacket>();
  const views: string[] = [];

  async function visit(rows: RowDataPacket[]): Promise<void> {
    for (const row of rows) {
      const key = JSON.stringify([row.schema, row.name]);
      const isNewView = row.type === 'VIEW' && !found.has(key);
      found.set(key, row);
      if (isNewView) {
        const [view] = await ask(
          'SELECT view_definition AS text FROM information_schema.views WHERE table_schema = ? AND table_name = ?',
          [row.schema, row.name],
        );
        views.push(view?.text ?? '');
        await visit(
          view?.text
            ? await namedIn(view.text)
            : await ask(
                `${TABLES} AND table_schema = ? AND table_type <> 'VIEW'`,
                [row.schema],
              ),
        );
      }
    }
  }

  function namedIn(text: string): Promise<RowDataPacket[]> {
    // The server's names hold no character outside the first plane of Unicode.
    const names = ['', ...new Set(tokensOf(text))].filter(
      token => !/^'|[\ud800-\udfff]/.test(token),
    );
    return ask(
      `${TABLES} AND LOWER(table_name) IN (?) AND (table_schema = DATABASE() OR LOWER(table_schema) IN (?))`,
      [names, names],
    );
  }

  await visit(await namedIn(sql));
  const engines = await ask(
    "SELECT engine AS engine FROM information_schema.engines WHERE transactions = 'YES'",
  );
  const tables = [...found.values()]
    .filter(({ type }) => type !== 'VIEW')
    .map(({ schema, name, engine }) => ({
      schema,
      name,
      isTransactional: engines.some(each => each.engine === engine),
    }));
  return { tables, views };
}
