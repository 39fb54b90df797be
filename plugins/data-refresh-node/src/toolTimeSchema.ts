import { z } from 'zod';

/**
 * Reads an ISO 8601 time as epoch milliseconds. One with no zone is UTC, not
 * the server's own time.
 *
 * @public
 */
export const toolTimeSchema: z.ZodType<
  number | undefined,
  string | null | undefined
> = z
  .string()
  .regex(/^\d{4}-\d\d-\d\dT/)
  .transform(text =>
    Date.parse(/(Z|[+-]\d\d:?\d\d)$/.test(text) ? text : `${text}Z`),
  )
  .pipe(z.number())
  .nullish()
  .transform(time => time ?? undefined);
