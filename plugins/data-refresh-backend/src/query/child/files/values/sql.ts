import { quotedString } from '@duckdb/node-api';

/** Takes SQL for a text, and gives SQL for something about it. */
export type TextSql = (text: string) => string;

/** `trim` decodes every character, so it is skipped where it would do nothing. */
export function trimmed(text: string): string {
  return `if(prefix(${text}, ' ') OR suffix(${text}, ' '), trim(${text}), ${text})`;
}

/** Enough of a text to tell what it is, in a form that can go back into SQL. */
export function excerpt(text: string): string {
  return `replace(left(${text}, 200), chr(0), '?')`;
}

export function matches(text: string, pattern: string): string {
  return `regexp_full_match(${text}, ${quotedString(pattern)})`;
}
