const TOKEN = new RegExp(
  [
    String.raw`(?<ignored>[ \t\n\r\f\v;]+|--[^\n\r]*)`,
    String.raw`(?<comment>/\*)`,
    String.raw`[eE]'(?:[^'\\]|\\[^]|'')*'`,
    String.raw`'[^']*'`,
    String.raw`"[^"]*"`,
    String.raw`(?<tag>\$(?:[A-Za-z_\x80-\uffff][\w\x80-\uffff]*)?\$)[^]*?\k<tag>`,
    String.raw`[A-Za-z_\x80-\uffff][\w$\x80-\uffff]*`,
    '[^]',
  ].join('|'),
  'y',
);

/**
 * Drops the semicolons and comments around a statement, so that it can stand
 * inside another. Safety does not rest on this: the server parses the result.
 */
export function trimStatement(sql: string): string {
  let start: number | undefined;
  let end = 0;
  for (let position = 0; position < sql.length;) {
    TOKEN.lastIndex = position;
    const { 0: token, groups } = TOKEN.exec(sql)!;
    const afterComment = groups?.comment && endOfComment(sql, position);
    if (afterComment) {
      position = afterComment;
      continue;
    }
    if (!groups?.ignored) {
      start ??= position;
      end = position + token.length;
    }
    position += token.length;
  }
  return sql.slice(start, end);
}

/** Comments nest. The server will refuse an unclosed comment. */
function endOfComment(sql: string, start: number): number | undefined {
  let depth = 0;
  for (const mark of sql.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) {
      return start + mark.index + 2;
    }
  }
  return undefined;
}
