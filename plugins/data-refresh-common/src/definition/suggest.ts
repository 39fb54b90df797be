import { distance } from 'fastest-levenshtein';

const MAX_QUOTED = 80;

/** A user's text as it appears in a message. */
export function quote(text: string): string {
  return JSON.stringify(
    text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text,
  );
}

/** Says that `given` is no known `noun`, and gives the nearest valid spelling. */
export function unknownName(
  noun: string,
  given: string,
  known: readonly string[],
): string {
  const typed = given.slice(0, MAX_QUOTED).toLowerCase();
  const [nearest] = known
    .map(name => ({ name, edits: distance(typed, name.toLowerCase()) }))
    .filter(({ edits }) => edits <= Math.max(2, typed.length / 2))
    .sort((a, b) => a.edits - b.edits);

  const unknown = `Unknown ${noun} ${quote(given)}.`;
  if (nearest) {
    return `${unknown} Did you mean ${quote(nearest.name)}?`;
  }
  return known.length > 0 && known.length <= 15
    ? `${unknown} Expected one of: ${known.join(', ')}.`
    : unknown;
}
