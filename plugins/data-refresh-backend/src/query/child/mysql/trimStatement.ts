const TOKEN = new RegExp(
  [
    // A comment that starts with "/*!" or "/*M!" is code.
    String.raw`(?<ignored>[ \t\n\r\f\v;]+|(?:#|--(?![^\0- ]))[^\n]*|/\*(?!M?!)[^]*?\*/)`,
    String.raw`'(?:[^'\\]|\\[^])*'`,
    String.raw`"(?:[^"\\]|\\[^])*"`,
    '`[^`]*`',
    String.raw`[\w$\x80-\uffff]+`,
    '[^]',
  ].join('|'),
  'g',
);

/** A statement's words, strings and signs, in lower case and with names unquoted. */
export function tokensOf(sql: string): string[] {
  return [...sql.matchAll(TOKEN)]
    .filter(({ groups }) => !groups?.ignored)
    .map(([token]) => token.replace(/^[`"]|[`"]$/g, '').toLowerCase());
}

/**
 * Drops the semicolons and comments around a statement, so that it can stand
 * inside another. Safety does not rest on this: the server parses the result.
 */
export function trimStatement(sql: string): string {
  let start: number | undefined;
  let end = 0;
  for (const { 0: token, index, groups } of sql.matchAll(TOKEN)) {
    if (!groups?.ignored) {
      start ??= index;
      end = index + token.length;
    }
  }
  return sql.slice(start, end);
}
