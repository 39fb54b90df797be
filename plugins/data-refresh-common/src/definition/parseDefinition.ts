import { z } from 'zod';
import { applyClaim } from './applyClaim';
import { crossCheck } from './crossCheck';
import {
  definitionKeys,
  type Definition,
  type DefinitionContext,
} from './Definition';
import { misplacedKeys } from './misplacedKeys';
import { parseWithProblems, type Problem } from './problems';
import { quote } from './suggest';
import { mapping } from './typed';

const PATH = ['spec', 'refresh'];
const MAX_BYTES = 256 * 1024;

export type ParsedDefinition =
  | { valid: true; definition: Definition }
  | {
      valid: false;
      problems: Problem[];
      /** The keys that are right by themselves, such as who may read the data. */
      definition: Partial<Definition>;
    };

/** People also write `trigger` inside the schedule that it is about. */
function hoistTrigger(input: unknown): unknown {
  const { trigger, ...schedule } = Object(Object(input).schedule);
  return trigger === undefined
    ? input
    : { trigger, ...Object(input), schedule };
}

/**
 * Makes the one validator of `spec.refresh`, for entities that share a context.
 * Given the whole `spec` too, it finds the keys that are not indented enough.
 * A definition with `claims` adds to the one that it claims.
 */
export function createDefinitionParser(
  context: DefinitionContext,
): (
  input: unknown,
  spec?: Record<string, unknown>,
  claimed?: unknown,
) => ParsedDefinition {
  const keys = definitionKeys(context);
  const schema = z.preprocess(
    hoistTrigger,
    mapping(keys).superRefine(crossCheck),
  );

  return (written, spec = {}, claimed = undefined) => {
    const { input, refused } = applyClaim(written, claimed);
    const json = JSON.stringify(input ?? {});
    const bytes = new TextEncoder().encode(json).length;
    if (bytes > MAX_BYTES) {
      const message = `A definition may take 256 KB. This one takes ${Math.ceil(bytes / 1024)} KB.`;
      const problems = [{ path: PATH.join('.'), message }];
      return { valid: false, problems, definition: {} };
    }

    // The catalog decodes as UTF-8, and a garbled literal would match no row.
    const garbled = /[^"\s]{0,20}\uFFFD[^"\s]{0,20}/.exec(json);
    if (garbled) {
      const message = `${quote(garbled[0])} has a character that could not be read. Save the file as UTF-8.`;
      return {
        valid: false,
        problems: [{ path: PATH.join('.'), message }],
        definition: {},
      };
    }

    const given: Record<string, unknown> = Object(input);
    const misplaced = [...refused, ...misplacedKeys(keys, spec, given)];
    const { value, problems = [] } = parseWithProblems(
      schema,
      input ?? {},
      PATH,
    );
    if (value && misplaced.length === 0) {
      return { valid: true, definition: value };
    }
    const definition = Object.fromEntries(
      Object.entries(keys).flatMap(([key, keySchema]) => {
        const result = keySchema.safeParse(given[key] ?? undefined);
        return result.success ? [[key, result.data]] : [];
      }),
    );
    return { valid: false, problems: [...misplaced, ...problems], definition };
  };
}
