import {
  oneStatement,
  SourceError,
  type Syntax,
} from 'backstage-plugin-data-refresh-node/driver';

const SYNTAX: Syntax = {
  comment: /(?:--|\/\/)[^\r\n]*|\/\*[^]*?(?:\*\/|$)/,
  quoted: /'(?:[^'\\]|\\[^])*'?|"[^"]*"?|\$\$[^]*?(?:\$\$|$)/,
};

function problemWith(tokens: string[]): string | undefined {
  const has = (...run: string[]): boolean =>
    tokens.some((_, at) => run.every((token, i) => tokens[at + i] === token));

  const first = tokens.find(token => token !== '(');
  if (first !== 'select' && first !== 'with') {
    return 'A query must begin with SELECT or WITH';
  }
  if (has('-', '>', '>')) {
    return 'A query may not chain statements with ->>';
  }
  return has('as', 'procedure', '(')
    ? 'A query may not define a procedure'
    : undefined;
}

/**
 * Snowflake has no read-only transaction, so all but a single query is refused
 * before it is sent. That includes PUT and GET, which read and write local files.
 */
export function checkIsQuery(sql: string): void {
  const problem = problemWith(oneStatement(sql, SYNTAX).tokens);
  if (problem) {
    throw new SourceError('query_error', problem);
  }
}
