import { z } from 'zod';
import { CHECK_KINDS, CHECK_SEVERITIES } from '../definition/Check';
import { scheduleSchema } from '../schedule/Schedule';
import { columnSchema } from './data';
import { count, instant } from './parts';

/** `error` could not be judged, and is never a pass. `pending` has no result yet. */
export const CHECK_STATES = ['passed', 'failed', 'error', 'pending'] as const;
export type CheckState = (typeof CHECK_STATES)[number];

/** What the automatic monitors of a dataset or a table each watch. */
export const MONITOR_KINDS = [
  'columns',
  'emptied',
  'rows',
  'sums',
  'nulls',
  'categories',
  'keys',
  'freshness',
] as const;
export type MonitorKind = (typeof MONITOR_KINDS)[number];

const checkResultSchema = z
  .object({
    name: z.string(),
    description: z.string().nullable(),
    kind: z.enum([...CHECK_KINDS, 'reported', 'monitor', 'table']),
    automatic: z.boolean().describe('It is a monitor, which nobody wrote'),
    hasSeries: z.boolean().describe('The caller can get a chart of its values'),
    severity: z
      .enum(CHECK_SEVERITIES)
      .describe('A monitor is `warn` while it is outside only its narrow band'),
    blocking: z.boolean(),
    dataset: z.string().nullable(),
    table: z.string().nullable(),
    sources: z.array(z.string()).describe('The sources that it queries'),
    schedule: scheduleSchema.nullable().describe('Null: with every run'),
    sql: z
      .array(z.string())
      .describe('What it last ran, as written or generated'),
    state: z.enum(CHECK_STATES),
    message: z
      .string()
      .describe('It gives measured values only to those who may read the data'),
    detail: z
      .string()
      .optional()
      .describe("For an `error`: the engine's message"),
    checkedAt: instant.nullable(),
    nextCheckAt: instant
      .nullable()
      .describe('On its own schedule, or when asked for'),
    unpublished: z
      .boolean()
      .describe(
        'It judged data that a blocking check held back. False if the served data fails it too',
      ),
    totalRows: count
      .nullable()
      .describe(
        'How many rows offend. Null for a kind that measures, and so blames no row',
      ),
    columns: z.array(columnSchema),
    rows: z
      .array(z.record(z.string(), z.unknown()))
      .describe(
        'Up to 20 offending rows, their counts by value, or the measurement',
      ),
    withheld: z
      .boolean()
      .describe('The caller may not read its rows or detail'),
    history: z
      .array(
        z.object({
          state: z.enum(CHECK_STATES),
          checkedAt: instant,
          totalRows: count.nullable(),
        }),
      )
      .describe('Up to 30 results, oldest first'),
  })
  .meta({ id: 'CheckResult' });

/**
 * A check, with its latest result.
 *
 * @public
 */
export type CheckResult = z.infer<typeof checkResultSchema>;

/** Whether Run checks now runs a check. `maxAge` is always current, another tool runs its own tests, and monitors go with runs. */
export function runsOnRequest(kind: CheckResult['kind']): boolean {
  return !['maxAge', 'reported', 'monitor'].includes(kind);
}

export const checkListSchema = z
  .object({
    items: z.array(checkResultSchema),
    pageInfo: z.object({}),
    inProgress: z.boolean().describe('Some are waiting to run, or running'),
    coverage: z
      .array(
        columnSchema.extend({
          dataset: z.string(),
          checks: z.array(z.string()),
        }),
      )
      .describe(
        'Each served column and the checks that vouch for it, for those who may read the data',
      ),
  })
  .meta({ id: 'CheckList' });

/** @public */
export type CheckList = z.infer<typeof checkListSchema>;

export const checkNameSchema = z.strictObject({
  check: z.string().min(1).describe("The check's name"),
});

const bandSchema = z
  .object({ min: z.number().nullable(), max: z.number().nullable() })
  .describe('Null on a side that has no bound');

const seriesPointSchema = z.object({
  at: instant.describe('When it was measured, or when its period began'),
  value: z.number(),
  expected: z.number().nullable(),
  narrow: bandSchema.nullable().describe('Null while it was learning'),
  wide: bandSchema.nullable().describe('Null for a check with one band'),
  state: z
    .enum(['passed', 'warned', 'failed', 'normal', 'pending'])
    .describe('`normal`: an owner has marked it as normal'),
});

export type SeriesPoint = z.infer<typeof seriesPointSchema>;

export const checkSeriesSchema = z
  .object({
    items: z
      .array(
        z.object({
          name: z.string().describe('Such as `Sum of revenue`'),
          unit: z.enum(['number', 'share']),
          per: z.enum(['run', 'hour', 'day']),
          timezone: z.string().describe('The zone of its days'),
          points: z.array(seriesPointSchema).describe('Oldest first'),
        }),
      )
      .describe('One for each measure, those in trouble first'),
  })
  .meta({ id: 'CheckSeries' });

/** @public */
export type CheckSeries = z.infer<typeof checkSeriesSchema>;

export type Series = CheckSeries['items'][number];

export const checkProposalsSchema = z
  .object({
    items: z.array(
      z.object({
        name: z.string(),
        kind: z.enum(CHECK_KINDS),
        description: z.string(),
      }),
    ),
    yaml: z.string().describe('To paste under `spec.refresh`'),
  })
  .meta({ id: 'CheckProposals' });

/** @public */
export type CheckProposals = z.infer<typeof checkProposalsSchema>;

export const checkTallySchema = z
  .object({
    total: count.describe('A monitor counts only while it fails or warns'),
    passed: count,
    pending: count,
    failed: z
      .array(z.string())
      .describe('Of severity `error`: failed, or could not be judged'),
    warned: z.array(z.string()).describe('The same, of severity `warn`'),
  })
  .meta({ id: 'CheckTally' });

/**
 * The counts of a dashboard's checks.
 *
 * @public
 */
export type CheckTally = z.infer<typeof checkTallySchema>;
