import { z } from 'zod';
import { count, instant } from './parts';

export const ACTIVITY_KINDS = [
  'dashboard',
  'settings',
  'run',
  'export',
  'key',
  'incident',
  'alert',
  'plan',
] as const;
export type ActivityKind = (typeof ACTIVITY_KINDS)[number];

export const ACTIVITY_STATUSES = ['succeeded', 'failed'] as const;

const activitySchema = z
  .object({
    id: z.string(),
    at: instant,
    kind: z.enum(ACTIVITY_KINDS),
    status: z.enum(ACTIVITY_STATUSES),
    entityRef: z.string().nullable(),
    title: z.string().nullable().describe("The dashboard's"),
    removed: z.boolean().describe('That dashboard has left the catalog'),
    actor: z
      .string()
      .nullable()
      .describe('Null for the catalog and the plugin itself'),
    text: z.string(),
  })
  .meta({ id: 'Activity' });

/** @public */
export type Activity = z.infer<typeof activitySchema>;

export const totalsSchema = z
  .object({ rows: count, bytes: count })
  .meta({ id: 'Totals', description: 'Moved by all good runs' });

export const activityPageSchema = z.object({
  items: z.array(activitySchema),
  pageInfo: z.object({ nextCursor: z.string().optional() }),
  totals: totalsSchema,
});

/** @public */
export type ActivityPage = z.infer<typeof activityPageSchema>;
