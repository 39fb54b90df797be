import { z } from 'zod';

/** One mistake in something that a person wrote. */
export interface Problem {
  /** Such as `spec.refresh.datasets[0].sql`. */
  path: string;
  message: string;
}

export type Parsed<T> =
  | { value: T; problems?: undefined }
  | { value?: undefined; problems: Problem[] };

const MAX_PROBLEMS = 20;

const TYPE_NAMES: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  object: 'keys and values',
  record: 'keys and values',
  string: 'text',
};

function describeType(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'invalid_type') {
    return undefined;
  }
  const { input, expected } = issue;
  if (input === undefined || input === null) {
    return 'A value is required.';
  }
  const found = TYPE_NAMES[Array.isArray(input) ? 'array' : typeof input];
  const hint =
    expected === 'string' && typeof input !== 'object'
      ? ' Put it in quotes.'
      : '';
  return `Expected ${TYPE_NAMES[expected] ?? expected}, not ${found}.${hint}`;
}

function isWrongType(issues: z.core.$ZodIssue[]): boolean {
  return issues.some(
    ({ code, path }) => code === 'invalid_type' && !path.length,
  );
}

function toProblems(issue: z.core.$ZodIssue, parent: PropertyKey[]): Problem[] {
  const path = [...parent, ...issue.path];
  if (issue.code === 'invalid_union' && issue.errors.length) {
    // Only the form that the author was writing is worth reporting on.
    const meant =
      issue.errors.find(issues => !isWrongType(issues)) ??
      issue.errors[issue.errors.length - 1];
    return meant.flatMap(inner => toProblems(inner, path));
  }
  if (issue.code === 'unrecognized_keys') {
    const messages = issue.message.split('\n');
    return issue.keys.map((key, index) => ({
      path: z.core.toDotPath([...path, key]),
      message: messages[index] ?? issue.message,
    }));
  }
  return [{ path: z.core.toDotPath(path), message: issue.message }];
}

/** Validates hand-written `input` found at `path`, in words its author can act on. */
export function parseWithProblems<T>(
  schema: z.ZodType<T>,
  input: unknown,
  path: string[],
): Parsed<T> {
  const result = schema.safeParse(input, { error: describeType });
  if (result.success) {
    return { value: result.data };
  }
  // A misspelt key goes first, as it often explains a missing one.
  const isTypo = ({ message }: Problem): number =>
    Number(message.startsWith('Unknown key'));
  return {
    problems: result.error.issues
      .flatMap(issue => toProblems(issue, path))
      .sort((a, b) => isTypo(b) - isTypo(a))
      .slice(0, MAX_PROBLEMS),
  };
}
