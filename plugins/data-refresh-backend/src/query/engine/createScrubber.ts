import { escapeRegExp } from 'lodash';

export type Scrubber = (text: string) => string;

// Below this length a secret counts only as a whole word, or a user called
// "app" would be cut out of "mapping".
const MIN_EMBEDDED_LENGTH = 6;

/** Removes the secrets from a text, in any case, raw or encoded. */
export function createScrubber(secrets: string[]): Scrubber {
  const patterns = [...new Set(secrets.flatMap(spellings))]
    .filter(Boolean)
    .map(spelling =>
      spelling.length < MIN_EMBEDDED_LENGTH
        ? `(?<![a-z0-9])${escapeRegExp(spelling)}(?![a-z0-9])`
        : escapeRegExp(spelling),
    )
    .map(pattern => new RegExp(pattern, 'gi'));

  return text => {
    // Marked first and replaced afterwards, as secrets can overlap.
    const hidden = new Uint8Array(text.length);
    for (const pattern of patterns) {
      for (const match of text.matchAll(pattern)) {
        hidden.fill(1, match.index, match.index + match[0].length);
      }
    }
    return text.replace(/[^]/g, (character, index: number) => {
      if (!hidden[index]) {
        return character;
      }
      return hidden[index - 1] ? '' : '***';
    });
  };
}

function spellings(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return [
    secret,
    encodeURIComponent(bytes.toString()),
    encodeURI(bytes.toString()),
    new URLSearchParams({ '': secret }).toString().slice(1),
    JSON.stringify(secret).slice(1, -1),
    secret.replaceAll("'", "''"),
    secret.replaceAll('"', '""'),
    // A short secret's encodings would match innocent numbers and words.
    ...(secret.length < MIN_EMBEDDED_LENGTH
      ? []
      : [
          bytes.toString('base64').replace(/=+$/, ''),
          bytes.toString('base64url'),
          bytes.toString('hex'),
        ]),
  ];
}
