import { escapeRegExp } from 'lodash';

const NAME = String.raw`["'\`]?([^\s"'\`][^"'\`]{0,200}?)["'\`]?`;

/** How each engine says that something is missing. `#` is its name. */
const PHRASES = Object.entries({
  column: [
    'column # (?:does not exist|(?:was )?not found|cannot be resolved)',
    'does not have a column named #"',
    'unknown column # in ',
    "invalid identifier #'",
    'unrecognized name: #(?:;| at |$)',
    'name # not found inside',
  ],
  table: [
    "(?:table with name|table|relation|object) # (?:does not exist|doesn't exist|was not found)",
  ],
}).flatMap(([noun, phrases]) =>
  phrases.map(phrase => ({
    noun,
    pattern: new RegExp(
      phrase.replace('#', () => NAME),
      'i',
    ),
  })),
);

/**
 * Names the column or table that an engine says is missing. The name is spelt as
 * in the query, which anyone who sees the entity can read, so no word of the
 * engine's message is passed on.
 */
export function describeMissing(
  detail: string,
  queries: string[],
): string | undefined {
  for (const { noun, pattern } of PHRASES) {
    const name = pattern.exec(detail)?.[1].split('.').at(-1);
    const written =
      name &&
      new RegExp(
        `(?<![\\p{L}\\p{N}_])${escapeRegExp(name)}(?![\\p{L}\\p{N}_])`,
        'iu',
      ).exec(queries.join('\n'));
    if (written) {
      return `The missing ${noun} is "${written[0]}".`;
    }
  }
  return undefined;
}
