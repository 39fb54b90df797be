import { z } from 'zod';

export const instant = z.iso.datetime();
/** A time that a caller gives. */
export const givenInstant = z.iso.datetime({
  offset: true,
  error: 'Expected a time such as 2027-01-04T08:00:00Z.',
});
export const count = z.int().nonnegative();

export const abilitiesSchema = z
  .object({
    readData: z.boolean().describe('Read snapshots and error details'),
    run: z
      .boolean()
      .describe('Start and cancel runs, acknowledge, mute, and see warnings'),
    manage: z
      .boolean()
      .describe('Change settings, make keys, publish past a blocking check'),
  })
  .meta({ id: 'Abilities', description: 'What the caller may do' });

/**
 * What the caller may do with a dashboard, beyond seeing it.
 *
 * @public
 */
export type Abilities = z.infer<typeof abilitiesSchema>;

/**
 * One page of a list.
 *
 * @public
 */
export interface Page<T> {
  items: T[];
  totalItems?: number;
  pageInfo: { nextCursor?: string };
}

/** The schema of a {@link Page} of `item`. */
export function pageSchema<T>(item: z.ZodType<T>): z.ZodType<Page<T>> {
  return z.object({
    items: z.array(item),
    totalItems: count.optional(),
    pageInfo: z.object({ nextCursor: z.string().optional() }),
  });
}
