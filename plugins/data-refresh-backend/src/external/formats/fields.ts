import { isUndefined, omitBy } from 'lodash';
import { DateTime } from 'luxon';
import { z } from 'zod';
import { parseInput } from '../../platform/config/parse';

// Luxon alone would also take a bare year, or a time of day as today's.
const DATE_AND_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/i;

/** An ISO 8601 time as epoch milliseconds. The default zone is UTC. */
export const instant = z
  .string()
  .transform(text =>
    DATE_AND_TIME.test(text)
      ? DateTime.fromISO(text.replace(' ', 'T'), { zone: 'utc' }).toMillis()
      : NaN,
  )
  .refine(time => time > 0, 'Expected a time such as 2025-03-01T07:15:00Z.');

/** Senders write -1, null or nothing for a count that they do not know. */
export const count = z
  .unknown()
  .transform(value =>
    typeof value === 'number' && Number.isSafeInteger(value) && value >= 0
      ? value
      : undefined,
  )
  .optional();

export const identifier = z.string().min(1, 'A value is required.');

/** A list whose entries are left to `parseEach`. */
export const list = z.array(z.unknown());

/** Stops at the first bad entry, where `z.array` would describe millions of them. */
export function parseEach<T>(
  schema: z.ZodType<T>,
  entries: unknown[] | null | undefined,
  path: string,
): T[] {
  return (entries ?? []).map((entry, index) =>
    parseInput(schema, entry, `${path}[${index}]`),
  );
}

/** Reports are merged key by key, so an unknown value must have no key. */
export function withoutUnknowns<T extends object>(value: T): T {
  return omitBy(value, isUndefined) as T;
}
