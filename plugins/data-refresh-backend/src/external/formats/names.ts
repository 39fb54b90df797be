import { createHash } from 'node:crypto';

const MAX_NAME = 200;

/** Tells two texts apart without showing either. */
export function fingerprint(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 10);
}

/** Long names often differ only at the end, so a cut name gets a fingerprint. */
export function shorten(name: string): string {
  if (name.length <= MAX_NAME) {
    return name;
  }
  const ending = `… ${fingerprint(name)}`;
  const start = name.slice(0, MAX_NAME - ending.length);
  return start.replace(/[\uD800-\uDBFF]$/, '') + ending;
}

export function checkName(tool: string, subject: string): string {
  return shorten(`${tool}: ${subject}`);
}

/** Names things by `short`, and by `full` where two would share that name. */
export function namer<T>(
  items: T[],
  short: (item: T) => string,
  full: (item: T) => string,
): (item: T) => string {
  const counts = new Map<string, number>();
  for (const name of items.map(short)) {
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return item => (counts.get(short(item)) === 1 ? short(item) : full(item));
}
