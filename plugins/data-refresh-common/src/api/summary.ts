import { z } from 'zod';
import { DASHBOARD_STATES } from '../definition/states';
import { dashboardSchema, ITEM_TYPES } from './dashboard';
import { count, instant } from './parts';
import { lapseSchema } from './plan';
import { VERDICTS } from './verdict';

const byVerdict = z.record(z.enum(VERDICTS), count);

export const summarySchema = z
  .object({
    now: instant.describe("The server's clock"),
    total: count,
    counts: byVerdict.describe('All dashboards, by verdict'),
    states: z
      .record(z.enum(DASHBOARD_STATES), count)
      .describe('All dashboards, by state'),
    types: z
      .record(
        z.enum(ITEM_TYPES),
        z.object({ total: count, attention: count, counts: byVerdict }),
      )
      .describe('`total`, `attention.total` and `counts`, split by type'),
    inProgress: count.describe('Dashboards with a queued or running run'),
    attention: z.object({
      total: count,
      counts: byVerdict.describe('Those that need attention, by verdict'),
      items: z.array(dashboardSchema).max(3),
    }),
    lapses: z
      .array(lapseSchema.extend({ dashboards: count }))
      .describe(
        'Each lapsed plan, and how many of these dashboards it has stopped',
      ),
    admin: z
      .boolean()
      .describe(
        'Whether the caller may see runners and plans, and test sources',
      ),
    changesAt: instant
      .nullable()
      .describe('When time alone will next change a verdict'),
    nextRunAt: instant.nullable(),
    scheduler: z.object({
      lastSweepAt: instant.nullable(),
      delayed: z.boolean().describe('The last sweep is over 20 minutes old'),
    }),
    unresolvedLinks: z
      .array(z.string())
      .describe('With `entity`: its links that lead to no dashboard'),
  })
  .meta({ id: 'Summary' });

/**
 * The counts of all dashboards that the caller can see.
 *
 * @public
 */
export type Summary = z.infer<typeof summarySchema>;
