import { z } from 'zod';
import { reasonSchema } from './incident';
import { count, instant } from './parts';

const LAPSE_CAUSES = ['suspended', 'expired', 'run_time', 'storage'] as const;
export type LapseCause = (typeof LAPSE_CAUSES)[number];

export const lapseSchema = z
  .object({
    plan: z.string(),
    cause: z.enum(LAPSE_CAUSES),
    reason: z.string().describe('In a sentence'),
    renewUrl: z.string().nullable(),
  })
  .meta({ id: 'Lapse', description: 'Why a plan has stopped refreshes' });

/**
 * Why a plan has stopped refreshes.
 *
 * @public
 */
export type Lapse = z.infer<typeof lapseSchema>;

const usageSchema = z.object({ used: count, limit: count.nullable() });

export const planSchema = z
  .object({
    name: z.string(),
    owners: z.array(z.string()),
    sources: z.array(z.string()),
    dashboards: count,
    expiresAt: instant.nullable(),
    runTime: usageSchema.describe('In milliseconds, this month'),
    storage: usageSchema.describe('In bytes'),
    suspension: z
      .object({ reason: z.string(), by: z.string(), at: instant })
      .nullable(),
    lapse: lapseSchema.nullable(),
  })
  .meta({ id: 'Plan' });

/** @public */
export type Plan = z.infer<typeof planSchema>;

export const suspensionBodySchema = z.strictObject({ reason: reasonSchema });

/** @public */
export type SuspensionBody = z.infer<typeof suspensionBodySchema>;
