import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import type { Connection, FieldPacket, QueryError } from 'mysql2/promise';
import { conversionOf, type Conversion } from './readColumn';
import { ALL_ROWS, type Session } from './session';

const SYNTAX_ERROR = 1064;

export interface QueryPlan {
  sql: string;
  columns: { name: string; conversion?: Conversion }[];
}

/**
 * Has the server prove, without running it, that a statement is one query and
 * nothing more: only such a statement parses both alone and as a subquery. A
 * read-only transaction would still allow INTO OUTFILE, COMMIT and SET.
 */
export async function planQuery(
  connection: Connection,
  statement: string,
  { isMariaDb }: Session,
): Promise<QueryPlan> {
  const columns = (await describe(connection, statement)).map(field => ({
    name: field.name,
    conversion: conversionOf(field),
  }));
  const cells = columns.map((_, index) => `c${index}`);
  const outputs = cells.map(
    (cell, index) => columns[index].conversion?.sql(cell) ?? cell,
  );
  const wrap = (query: string): string =>
    `WITH data_refresh_rows (${cells.join()}) AS (SELECT * FROM (\n${query}\n) AS dataset)
    SELECT ${outputs.join()} FROM data_refresh_rows`;

  if (columns.length === 0 || !(await parses(connection, wrap(statement)))) {
    throw new SourceError(
      'query_error',
      'A dataset must be one SELECT that returns rows, with no INTO',
    );
  }
  // An interrupted query that reads no table fails only if it is a subquery.
  const readsTable = /\bfrom\b/i.test(statement);
  if (readsTable && !columns.some(column => column.conversion)) {
    return { sql: statement, columns };
  }
  // MariaDB ignores the order of a subquery that has no LIMIT. A second LIMIT
  // does not parse.
  const limited = wrap(`${statement}\nLIMIT ${ALL_ROWS}`);
  const needsLimit =
    isMariaDb &&
    /\border\b/i.test(statement) &&
    (await parses(connection, limited));
  return { sql: needsLimit ? limited : wrap(statement), columns };
}

async function describe(
  connection: Connection,
  sql: string,
): Promise<FieldPacket[]> {
  // The type declarations of `mysql2` leave out what the server described.
  const { statement } = (await connection.prepare(sql)) as unknown as {
    statement: { columns: FieldPacket[]; parameters: FieldPacket[] };
  };
  connection.unprepare(sql);
  if (statement.parameters.length > 0) {
    throw new SourceError(
      'query_error',
      'A dataset cannot have "?" parameters',
    );
  }
  return statement.columns;
}

async function parses(connection: Connection, sql: string): Promise<boolean> {
  try {
    await describe(connection, sql);
    return true;
  } catch (error) {
    if ((error as QueryError).errno !== SYNTAX_ERROR) {
      throw error;
    }
    return false;
  }
}
