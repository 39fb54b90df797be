import type { z } from 'zod';
import { parseWithProblems, type Problem } from './problems';

type Fields = Record<string, unknown>;

/** Other plugins put these under `spec`, with values that look like ours. */
const COMMON_KEYS = ['deadline', 'tier', 'runbook', 'objective'];

/** The keys of a mapping, or of each mapping in a list. */
function keysIn(value: unknown): string[] {
  return [value]
    .flat()
    .flatMap(each =>
      each && typeof each === 'object' && !Array.isArray(each)
        ? Object.keys(each)
        : [],
    );
}

/** Whether a value was written for a key of ours, even with a mistake in it. */
function isMeantFor(schema: z.ZodType, value: unknown): boolean {
  const { value: parsed, problems } = parseWithProblems(schema, value, []);
  if (!problems) {
    // What only repeats the default loses nothing where it is.
    return (
      JSON.stringify(parsed) !==
      JSON.stringify(schema.safeParse(undefined).data)
    );
  }
  const unknown = problems.filter(({ message }) =>
    message.startsWith('Unknown key'),
  );
  const isOtherType = problems.some(
    ({ path, message }) =>
      /^(\[\d+\])?$/.test(path) && /^Expected .*, not /.test(message),
  );
  return (
    !isOtherType && unknown.length < Math.min(keysIn(value).length / 2, 10)
  );
}

/**
 * The keys of `spec.refresh` that were written beside it, where they have no
 * effect. Other plugins put keys under `spec` too, so the value must look like
 * ours, and a plain value counts only if `spec.refresh` lacks that key.
 */
export function misplacedKeys(
  schemas: Record<string, z.ZodType>,
  spec: Fields,
  refresh: Fields,
): Problem[] {
  const couldBelong = (key: string): boolean =>
    key === 'target'
      ? !refresh.target && !refresh.datasets
      : (refresh[key] ?? null) === null || keysIn(spec[key]).length > 0;
  return Object.keys(schemas)
    .filter(
      key =>
        (spec[key] ?? null) !== null &&
        !COMMON_KEYS.includes(key) &&
        couldBelong(key) &&
        isMeantFor(schemas[key], spec[key]),
    )
    .map(key => ({
      path: `spec.${key}`,
      message:
        'Indent it: it belongs under spec.refresh, and has no effect here.',
    }));
}
