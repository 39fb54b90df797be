/** What people and programs write for "no value": a word, an error or a dash. For SQL and JavaScript. */
export const NULL_WORD = String.raw`#?n/?a|n\.[ad]\.|k\.a\.|null|none|nil|nan|\\n|unknown|missing|tbd|#[a-z/0]+[!?]|[-–—.?*_:…]+`;

const PATTERN = new RegExp(`^(${NULL_WORD})$`, 'i');

export function isNullWord(value: string): boolean {
  return PATTERN.test(value);
}
