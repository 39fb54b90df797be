import { z } from 'zod';
import { unknownName } from './suggest';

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

/** A list, or a lone value in its place. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.union([z.array(item), item.transform(value => [value])]);
}

/**
 * A list of words that hold no comma, so `mon, thu` is one too. `read` gives
 * what a word stands for. The result is sorted and free of repeats.
 */
export function wordsOf(
  read: (word: string, context: z.RefinementCtx) => string | string[],
  error?: string,
): z.ZodType<string[]> {
  const words = z.string({ error }).transform((text, context) =>
    text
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
      (text, context) =>
        names.find(name => name === text.trim().toLowerCase()) ??
        refuse(context, unknownName(noun, text, names)),
    );
}
