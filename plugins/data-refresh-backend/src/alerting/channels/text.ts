import { createHash } from 'node:crypto';

/** Makes one character safe for a service's markup. */
export type Escape = (character: string) => string;

/** Keeps a value from forging a header or a line of the message. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ');
}

/** Escapes text and cuts it to a length, never inside a character or an escape. */
export function cut(
  text: string,
  limit: number,
  escape: Escape = character => character,
): string {
  let whole = '';
  let shortened = '';
  for (const character of text) {
    whole += escape(character);
    if (whole.length > limit) {
      return `${shortened}…`;
    }
    if (whole.length < limit) {
      shortened = whole;
    }
  }
  return whole;
}

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** Hashes a long key, since two cut keys could collide. */
export function fitKey(key: string, limit: number): string {
  return key.length > limit ? digest(key) : key;
}
