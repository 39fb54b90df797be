import { z } from 'zod';

/** Tableau's JSON is converted from XML: an empty list is absent, and a list of one may be bare. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess(value => [value ?? []].flat(), z.array(item));
}

/** Numbers come as strings. They are not coerced, since that would read `""` as 0. */
export const numeralSchema = z
  .union([z.string(), z.number()])
  .transform(String);

export const paginationSchema = z.object({
  pagination: z.object({
    totalAvailable: numeralSchema
      .pipe(z.string().regex(/^\d+$/))
      .transform(Number),
  }),
});

const referenceSchema = z.object({ id: z.string() }).optional();

/** How a job or a task names what it refreshes. */
export const subjectSchema = z.object({
  datasource: referenceSchema,
  workbook: referenceSchema,
});

export function subjectId(
  subject?: z.infer<typeof subjectSchema>,
): string | undefined {
  return (subject?.datasource ?? subject?.workbook)?.id;
}
