import {
  oneStatement,
  SourceError,
  type Syntax,
} from 'backstage-plugin-data-refresh-node/driver';

/** As Trino reads them: comments do not nest, and a backslash escapes nothing. */
const SYNTAX: Syntax = {
  comment: /--[^\r\n]*|\/\*[^]*?\*\//,
  // An unclosed comment stays in the query, for the server to refuse.
  quoted: /'[^']*'?|"[^"]*"?|\/\*[^]*/,
};

/** In Trino's grammar, whatever begins with one of these is a query and nothing else. */
const QUERY_STARTS = ['select', 'with', 'values', 'table', '('];

/** Refuses all but one query, and drops a semicolon at its end, which Trino does not take. */
export function toQuery(sql: string): string {
  const { text, tokens } = oneStatement(sql, SYNTAX);
  if (!QUERY_STARTS.includes(tokens[0])) {
    throw new SourceError(
      'query_error',
      'Only a query can be run: it must begin with SELECT, WITH, VALUES or TABLE',
    );
  }
  return text;
}
