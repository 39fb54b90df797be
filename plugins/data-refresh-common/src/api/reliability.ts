import { z } from 'zod';
import { TIERS } from '../definition/tier';
import { ITEM_TYPES } from './dashboard';
import { count, givenInstant, instant } from './parts';
import { dashboardsQuerySchema } from './queries';
import { VERDICTS } from './verdict';

const timeSchema = z
  .object({
    upToDate: count,
    trouble: count.describe('Counted time that was not Up to date'),
    paused: count,
    archived: count,
    unscheduled: count,
    maintenance: count,
    unknown: count.describe('Before the history, or out of the catalog'),
  })
  .meta({
    id: 'TimeSpent',
    description: 'Milliseconds. Only `upToDate` and `trouble` are counted.',
  });

/** How a period's milliseconds were spent. */
export type TimeByKind = z.infer<typeof timeSchema>;

/** A way in which a moment of a dashboard's history counts, or a reason that it does not. */
export type TimeKind = keyof TimeByKind;

export const TIME_KINDS = timeSchema.keyof().options;

const trusted = z
  .number()
  .min(0)
  .max(1)
  .nullable()
  .describe(
    'The share of the counted time that was Up to date, if any counted',
  );

const outcomeSchema = z.object({
  trusted,
  incidents: count.describe('Those that opened in the period'),
  timeToAcknowledge: count.nullable().describe('The mean, in milliseconds'),
  timeToRecover: count.nullable().describe('The mean, in milliseconds'),
});

/** How reliable some dashboards were in one period. */
export type ReliabilityOutcome = z.infer<typeof outcomeSchema>;

const figuresSchema = outcomeSchema.extend({
  time: timeSchema,
  previous: outcomeSchema,
});

/** The same, beside the period before. */
export type ReliabilityFigures = z.infer<typeof figuresSchema>;

const groupSchema = figuresSchema.extend({ dashboards: count });

const itemSchema = figuresSchema
  .extend({
    entityRef: z.string(),
    title: z.string(),
    type: z.enum(ITEM_TYPES),
    owner: z.string().nullable(),
    tier: z.literal(TIERS),
    objective: z
      .object({
        target: z.number(),
        allowance: count.describe(
          'Milliseconds of trouble that `month` allows',
        ),
        left: z.int().describe('Negative once the allowance is exceeded'),
      })
      .nullable(),
  })
  .meta({ id: 'ReliabilityItem' });

/** One dashboard's line of the report. */
export type ReliabilityItem = z.infer<typeof itemSchema>;

export const reliabilitySchema = z
  .object({
    from: instant,
    to: instant.describe('Never later than now'),
    previous: z.object({ from: instant, to: instant }),
    timezone: z.string(),
    month: z.string().describe('The one in which the period ends'),
    total: groupSchema,
    teams: z.array(groupSchema.extend({ owner: z.string().nullable() })),
    tiers: z.array(groupSchema.extend({ tier: z.literal(TIERS) })),
    causes: z
      .array(
        z.object({
          entityRef: z
            .string()
            .nullable()
            .describe('Null for all that is hidden or has left the catalog'),
          title: z.string().nullable(),
          time: count.describe('Summed over the dashboards that it reached'),
          dashboards: count,
        }),
      )
      .describe('The ten that cost most'),
    items: z.array(itemSchema).describe('The least trusted first'),
  })
  .meta({ id: 'Reliability' });

/**
 * The reliability report.
 *
 * @public
 */
export type Reliability = z.infer<typeof reliabilitySchema>;

const dateOrInstant = z
  .union([givenInstant, z.iso.date()], {
    error:
      'Expected a date such as 2027-01-04, or a time such as 2027-01-04T08:00:00Z.',
  })
  .optional();

export const reliabilityQuerySchema = dashboardsQuerySchema
  .pick({ entity: true, owner: true, type: true, search: true })
  .extend({
    from: dateOrInstant.describe('By default the start of the month'),
    to: dateOrInstant.describe('Exclusive. By default now'),
    month: z
      .string()
      .regex(/^2\d{3}-(0[1-9]|1[0-2])$/, 'Expected a month such as 2027-01.')
      .optional()
      .describe('Instead of `from` and `to`'),
    limit: z.coerce
      .number()
      .int()
      .min(0)
      .optional()
      .describe('Of `items`, which has no limit by default'),
    format: z.enum(['json', 'csv']).optional(),
  });

/**
 * The parameters of the reliability report.
 *
 * @public
 */
export type ReliabilityQuery = z.infer<typeof reliabilityQuerySchema>;

export const verdictHistorySchema = z
  .object({
    timezone: z.string(),
    trusted,
    days: z
      .array(z.object({ date: z.iso.date(), trusted, time: timeSchema }))
      .describe('The last 90, oldest first'),
    items: z
      .array(
        z.object({
          verdict: z.enum(VERDICTS),
          from: instant,
          to: instant.nullable(),
        }),
      )
      .describe('The latest 100 verdicts of those days, newest first'),
  })
  .meta({ id: 'VerdictHistory' });

/**
 * A dashboard's verdicts over the last 90 days.
 *
 * @public
 */
export type VerdictHistory = z.infer<typeof verdictHistorySchema>;
