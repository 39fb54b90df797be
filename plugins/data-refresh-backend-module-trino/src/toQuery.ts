import { SourceError } from 'backstage-plugin-data-refresh-node/driver';

/** As Trino reads them: comments do not nest, and a backslash escapes nothing. */
const TOKEN =
  /(?<ignored>[\s;]+|--[^\r\n]*|\/\*[^]*?(?:\*\/|$))|'[^']*'?|"[^"]*"?|\w+|[^]/g;

/** In Trino's grammar, whatever begins with one of these is a query and nothing else. */
const QUERY_START = /^(select|with|values|table|\()$/i;

/**
 * Refuses any statement but a query, and drops a semicolon at its end, which
 * Trino does not take. The server itself refuses a second statement.
 */
export function toQuery(sql: string): string {
  let first: string | undefined;
  let end = 0;
  for (const { 0: token, index, groups } of sql.matchAll(TOKEN)) {
    const isUnclosed = token.startsWith('/*') && !/^..[^]*\*\/$/.test(token);
    if (!groups?.ignored || isUnclosed) {
      first ??= token;
      end = index + token.length;
    }
  }
  if (!QUERY_START.test(first ?? '')) {
    throw new SourceError(
      'query_error',
      'Only a query can be run: it must begin with SELECT, WITH, VALUES or TABLE',
    );
  }
  return sql.slice(0, end);
}
