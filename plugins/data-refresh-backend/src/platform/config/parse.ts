import { InputError } from '@backstage/errors';
import { parseWithProblems } from 'backstage-plugin-data-refresh-common/internal';
import type { z } from 'zod';

/** Validates what a request holds. Throws an `InputError` that names the first field at fault, under `path`. */
export function parseInput<T>(
  schema: z.ZodType<T>,
  input: unknown,
  path = '',
): T {
  const parsed = parseWithProblems(schema, input, []);
  if (parsed.problems) {
    const [problem] = parsed.problems;
    const field = [path, problem.path].filter(Boolean).join('.') || 'body';
    throw new InputError(`${field}: ${problem.message}`);
  }
  return parsed.value;
}

/** Validates the config found at `path`, or throws an error that names each mistake. */
export function parseConfig<T>(
  schema: z.ZodType<T>,
  input: unknown,
  path: string[],
): T {
  const parsed = parseWithProblems(schema, input, path);
  if (parsed.problems) {
    const lines = parsed.problems.map(each => `${each.path}: ${each.message}`);
    throw new Error(`Invalid config. ${lines.join(' ')}`);
  }
  return parsed.value;
}
