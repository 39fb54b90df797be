import { SourceError } from './SourceError';

/**
 * The parts of a dialect in which a semicolon ends nothing.
 *
 * @public
 */
export interface Syntax {
  comment: RegExp;
  /** Text and names. It should take an unclosed one to the end, or the time is quadratic. */
  quoted: RegExp;
}

/**
 * Refuses all but one statement. Gives it without the semicolons and comments at
 * its end, and its words, signs and quoted parts in lower case.
 *
 * @public
 */
export function oneStatement(
  sql: string,
  { comment, quoted }: Syntax,
): { text: string; tokens: string[] } {
  const token = new RegExp(
    String.raw`(?<ignored>\s+|${comment.source})|${quoted.source}|[\w$]+|[^]`,
    'g',
  );
  const tokens: string[] = [];
  let end = 0;
  let hasEnded = false;
  for (const { 0: text, index, groups } of sql.matchAll(token)) {
    hasEnded ||= text === ';';
    if (text !== ';' && !groups?.ignored) {
      if (hasEnded) {
        throw new SourceError('query_error', 'A query must be one statement');
      }
      tokens.push(text.toLowerCase());
      end = index + text.length;
    }
  }
  return { text: sql.slice(0, end), tokens };
}
