import { createHash } from 'node:crypto';
import { deburr, trim } from 'lodash';

/** The catalog's limit on a name or a tag. */
const LONGEST = 63;
const SUFFIX_LENGTH = 8;
const SEPARATORS = '-_.';

export function refOf(project: string, name: string): string {
  return `resource:${project}/${name}`;
}

/**
 * The names that an item's entity may have, the best first. They follow from
 * the item alone, so a portal that starts afresh gives the same ones.
 */
export function candidateNames(item: { id: string; name: string }): string[] {
  const plain = trim(
    deburr(item.name)
      .toLowerCase()
      .replace(/[^a-z0-9_.]+/g, '-'),
    SEPARATORS,
  );
  const digest = createHash('sha256').update(item.id).digest('hex');
  const suffixed = [SUFFIX_LENGTH, 4 * SUFFIX_LENGTH].map(length =>
    [
      trim(plain.slice(0, LONGEST - length - 1), SEPARATORS),
      digest.slice(0, length),
    ]
      .filter(Boolean)
      .join('-'),
  );
  return plain && plain.length <= LONGEST ? [plain, ...suffixed] : suffixed;
}

export function withoutSuffix(name: string): string {
  return name.replace(new RegExp(`-[0-9a-f]{${SUFFIX_LENGTH}}$`), '');
}

/** A tag as the catalog accepts it, or empty if nothing is left of it. */
export function toTag(text: string): string {
  const words = deburr(text)
    .toLowerCase()
    .replace(/[^a-z0-9:+#]+/g, '-');
  return trim(trim(words, '-').slice(0, LONGEST), '-');
}
