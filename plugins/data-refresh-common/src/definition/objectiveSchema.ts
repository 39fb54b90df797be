import type { z } from 'zod';
import { shareSchema } from './numberSchemas';

/** The share of its counted time for which a dashboard is meant to be Up to date. */
export const objectiveSchema: z.ZodType<number> = shareSchema(Infinity)
  .refine(
    share => share > 0 && share <= 1,
    'Expected a share above 0% and up to 100%, such as 99.5%.',
  )
  .transform(share => Number(share.toPrecision(12)));
