import { parseWithProblems } from 'backstage-plugin-data-refresh-common';
import type { z } from 'zod';

/** Validates the config found at `path`, or stops start-up naming each mistake. */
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
