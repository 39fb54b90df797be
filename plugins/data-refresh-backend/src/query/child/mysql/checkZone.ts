import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import type { Connection, RowDataPacket } from 'mysql2/promise';
import { findTables } from './findTables';
import type { QueryPlan } from './planQuery';
import { tokensOf } from './trimStatement';

const CONVERTS =
  / (from_unixtime \(|unix_timestamp \( [^)]|@ @ (session \. )?time_zone )/;

// A column that is selected, sorted, counted or tested for NULL keeps its instant.
const COLUMN = String.raw`(?:\S+ \. )*\?`;
const UNCONVERTED = new RegExp(
  [
    String.raw`(?<=(?:select(?: distinct)?|,|by) )(?:${COLUMN}|(?:min|max) \( ${COLUMN} \))(?: \?)?(?= (?:,|from|as|asc|desc|limit|having|order|;) )`,
    String.raw`count \( (?:distinct )?${COLUMN} \)`,
    String.raw`\? is (?:not )?null`,
    String.raw`(?<= as )\?`,
  ].join('|'),
  'g',
);

/**
 * Whether SQL may turn an instant into a local time, or the reverse.
 * `timestamps` are the names of its TIMESTAMP columns, in lower case.
 */
export function mayConvertZone(sql: string, timestamps: string[]): boolean {
  let depth = 0;
  const text = tokensOf(sql)
    .map(token => {
      depth += Number(token === '(') - Number(token === ')');
      // Inside brackets a list may be a function's arguments, or be given new names.
      if (depth > 0 && ['select', ',', 'by'].includes(token)) {
        return '_';
      }
      return timestamps.includes(token) ? '?' : token.replace(/[\s?]/g, '_');
    })
    .join(' ');
  const padded = ` ${text} ; `;
  return CONVERTS.test(padded) || padded.replace(UNCONVERTED, '').includes('?');
}

/** Refuses a query that today's offset would get wrong for other times of the year. */
export async function checkZone(
  connection: Connection,
  statement: string,
  { columns }: QueryPlan,
  zone: string,
): Promise<void> {
  const { tables, views } = await findTables(connection, statement);
  const timestamps = columns
    .filter(({ conversion }) => conversion?.type === 'timestamptz')
    .map(({ name }) => name.toLowerCase());
  for (const { schema, name } of tables) {
    const [found] = await connection.query<RowDataPacket[]>(
      `SELECT LOWER(column_name) AS name FROM information_schema.columns
      WHERE table_schema = ? AND table_name = ? AND data_type = 'timestamp'`,
      [schema, name],
    );
    timestamps.push(...found.map(column => column.name));
  }
  if (
    views.includes('') ||
    [statement, ...views].some(sql => mayConvertZone(sql, timestamps))
  ) {
    throw new SourceError(
      'query_error',
      `The query or a view in it may compute with a TIMESTAMP, and the server does not know when clocks change in ${zone}. Load the server's time zone tables (mariadb-tzinfo-to-sql or mysql_tzinfo_to_sql), or give the source "timezone: UTC"`,
    );
  }
}
