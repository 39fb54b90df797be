import type { z } from 'zod';
import { numberSchema } from './numberSchemas';

/** How much something matters. Tier 1 matters most. */
export const TIERS = [1, 2, 3] as const;

export type Tier = (typeof TIERS)[number];

export const DEFAULT_TIER: Tier = 2;

export const tierSchema: z.ZodType<Tier> = numberSchema
  .refine(
    given => TIERS.some(tier => tier === given),
    'Expected 1, 2 or 3. Tier 1 matters most.',
  )
  .transform(given => given as Tier);
