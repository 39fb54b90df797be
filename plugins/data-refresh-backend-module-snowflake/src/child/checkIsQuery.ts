import { SourceError } from 'backstage-plugin-data-refresh-node/driver';

const TOKEN = new RegExp(
  [
    String.raw`(?<ignored>\s+|(?:--|//)[^\r\n]*|/\*[^]*?(?:\*/|$))`,
    String.raw`'(?:[^'\\]|\\[^])*'?`,
    '"[^"]*"?',
    String.raw`\$\$[^]*?(?:\$\$|$)`,
    String.raw`[\w$]+`,
    '->>',
    '[^]',
  ].join('|'),
  'g',
);

function problemWith(tokens: string[]): string | undefined {
  const first = tokens.find(token => token !== '(');
  if (first !== 'select' && first !== 'with') {
    return 'A query must begin with SELECT or WITH';
  }
  const end = tokens.indexOf(';');
  const rest = end < 0 ? [] : tokens.slice(end);
  if (tokens.includes('->>') || rest.some(token => token !== ';')) {
    return 'A query must be one statement';
  }
  // As in `with p as procedure () … call p()`.
  const definesProcedure = tokens.some(
    (token, index) =>
      token === 'procedure' &&
      tokens[index - 1] === 'as' &&
      tokens[index + 1] === '(',
  );
  return definesProcedure ? 'A query may not define a procedure' : undefined;
}

/**
 * Snowflake has no read-only transaction, so all but a single query is refused
 * before it is sent. That includes PUT and GET, which read and write local files.
 */
export function checkIsQuery(sql: string): void {
  const problem = problemWith(
    [...sql.matchAll(TOKEN)]
      .filter(({ groups }) => !groups?.ignored)
      .map(([token]) => token.toLowerCase()),
  );
  if (problem) {
    throw new SourceError('query_error', problem);
  }
}
