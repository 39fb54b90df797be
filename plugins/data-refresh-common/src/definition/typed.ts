import { z } from 'zod';
import { quote, unknownName } from './suggest';

// Building blocks for values that people type by hand.

/** Fails the transform in progress. */
export function refuse(
  context: z.RefinementCtx,
  message: string,
  path: PropertyKey[] = [],
): never {
  context.addIssue({ code: 'custom', message, path });
  return z.NEVER;
}

/**
 * An object with the keys of `shape` alone. A key left empty counts as absent,
 * and the message for unknown keys has one line for each.
 */
export function mapping<TShape extends z.ZodRawShape>(
  shape: TShape,
): z.ZodType<z.output<z.ZodObject<TShape>>> {
  const known = Object.keys(shape);
  const object = z.strictObject(shape, {
    error: issue =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map(key => unknownName('key', key, known)).join('\n')
        : undefined,
  });
  return z.preprocess(
    value =>
      value && typeof value === 'object' && !Array.isArray(value)
        ? Object.fromEntries(
            Object.entries(value).filter(
              ([key, entry]) => entry !== null || !known.includes(key),
            ),
          )
        : value,
    object,
  ) as z.ZodType<z.output<z.ZodObject<TShape>>>;
}

const LONG_LIST = 100;

/** A list. A long one is read up to its first bad entry, as describing thousands takes seconds. */
export function arrayOf<T extends z.ZodType>(
  item: T,
): z.ZodType<z.output<T>[], z.input<T>[]> {
  const isBad = (entry: unknown): boolean => !item.safeParse(entry).success;
  return z.preprocess((given: z.input<T>[]) => {
    const bad =
      Array.isArray(given) && given.length > LONG_LIST
        ? given.findIndex(isBad)
        : -1;
    return bad === -1 ? given : given.slice(0, bad + 1);
  }, z.array(item));
}

/** A list, or a lone value in its place. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.union([arrayOf(item), item.transform(value => [value])]);
}

/**
 * A list of words that hold no comma, so `mon, thu` is one too. `read` gives
 * what a word stands for. The result is sorted and free of repeats.
 */
export function wordsOf(
  read: (word: string, context: z.RefinementCtx) => string | string[],
  error?: string,
): z.ZodType<string[]> {
  const words = z.string({ error }).transform((given, context) =>
    given
      .split(',')
      .map(word => word.trim())
      .flatMap(word => (word ? read(word, context) : [])),
  );
  return listOf(words).transform(lists => [...new Set(lists.flat())].sort());
}

/** One of `names`, in any case. */
export function oneOf<TName extends string>(
  noun: string,
  names: readonly TName[],
): z.ZodType<TName> {
  return z
    .string()
    .meta({ examples: [...names] })
    .transform(
      (given, context) =>
        names.find(name => name === given.trim().toLowerCase()) ??
        refuse(context, unknownName(noun, given, names)),
    );
}

/** Text that is not blank. */
export const text = z.string().trim().min(1, 'A value is required.');

/** `true` or `false`, also as `yes`, `no`, `on` or `off`. */
export const flag: z.ZodType<boolean> = z.union([
  z.stringbool({ error: 'Expected true or false.' }),
  z.boolean(),
]);

/** Up to `max` items, whose names differ by more than case. */
export function namedList<T extends { name: string }>(
  noun: string,
  max: number,
  item: z.ZodType<T>,
): z.ZodType<T[]> {
  const counted = (given: unknown, context: z.RefinementCtx): unknown =>
    Array.isArray(given) && given.length > max
      ? refuse(
          context,
          `Expected up to ${max} ${noun}s. Found ${given.length}.`,
        )
      : given;
  return z.preprocess(counted, listOf(item)).superRefine((items, context) => {
    if (context.issues.length) {
      return;
    }
    const names = items.map(({ name }) => name.toLowerCase());
    names.forEach((name, index) => {
      if (names.indexOf(name) < index) {
        const message = `Another ${noun} is already named ${quote(name)}.`;
        context.addIssue({ code: 'custom', path: [index, 'name'], message });
      }
    });
  });
}
