import { z } from 'zod';
import { failureSchema } from './failure';
import { abilitiesSchema, count, instant } from './parts';

export const RUN_STATUSES = [
  'queued',
  'running',
  'succeeded',
  'failed',
  'cancelled',
  'skipped',
] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

const RUN_TRIGGERS = [
  'scheduled',
  'retry',
  'on_demand',
  'api',
  'external',
] as const;
export type RunTrigger = (typeof RUN_TRIGGERS)[number];

/** Whether we query for a dashboard, it reports to us, or we watch it in its tool. */
export const REFRESH_KINDS = ['queried', 'pushed', 'watched'] as const;
export type RefreshKind = (typeof REFRESH_KINDS)[number];

/**
 * The stages of a run, in the order it passes through them.
 *
 * @public
 */
export const RUN_STAGES = [
  'queued',
  'launching',
  'connecting',
  'reading',
  'checking',
  'publishing',
] as const;

/**
 * One of {@link RUN_STAGES}.
 *
 * @public
 */
export type RunStage = (typeof RUN_STAGES)[number];

export const streamSchema = z
  .object({
    name: z.string(),
    state: z.enum([
      'pending',
      'running',
      'rate_limited',
      'succeeded',
      'failed',
      'cancelled',
    ]),
    rows: count.nullable(),
    startedAt: instant.nullable(),
    finishedAt: instant.nullable(),
  })
  .meta({ id: 'Stream', description: 'The progress of one dataset in a run' });

/**
 * The progress of one dataset in a run.
 *
 * @public
 */
export type Stream = z.infer<typeof streamSchema>;

export const runSchema = z
  .object({
    id: z.string(),
    entityRef: z.string(),
    title: z.string().describe("The dashboard's title"),
    number: count.describe('1, 2, 3 for each dashboard'),
    status: z.enum(RUN_STATUSES),
    trigger: z.enum(RUN_TRIGGERS),
    stage: z
      .enum(RUN_STAGES)
      .nullable()
      .describe(
        'The stage it is in, or ended in. Null if its tool does not say',
      ),
    stages: z.array(
      z.object({ stage: z.enum(RUN_STAGES), startedAt: instant.nullable() }),
    ),
    waitingFor: z
      .enum(['runner', 'source', 'gateway'])
      .nullable()
      .describe(
        "While queued: a free runner, the source's maxParallel, or its gateway",
      ),
    kind: z.enum(REFRESH_KINDS),
    cancelRequested: z.boolean(),
    waived: z
      .boolean()
      .describe('An owner let it publish past blocking checks'),
    attempt: count,
    startedBy: z.string().nullable(),
    runner: z.string().nullable(),
    source: z.string(),
    version: count,
    slotAt: instant.nullable().describe('The slot that a scheduled run is for'),
    queuedAt: instant,
    startedAt: instant.nullable(),
    finishedAt: instant.nullable(),
    rows: count.nullable().describe('Rows read so far, or null if unknown'),
    counting: z.enum(['read', 'landed']).describe('What `rows` counts'),
    samples: z
      .array(z.object({ at: instant, rows: count }))
      .describe(
        'While running: the changes of `rows` in the minute up to the latest, oldest first',
      ),
    bytes: count.nullable(),
    cost: z
      .object({
        bytesScanned: count.optional(),
        bytesBilled: count.optional(),
        computeMs: count.optional(),
      })
      .nullable()
      .describe(
        "What sources reported for the run's queries and checks, over all attempts. Null if none did",
      ),
    rowDelta: z.int().nullable(),
    noChange: z.boolean().nullable(),
    warnings: z.array(z.string()).describe('Empty unless `can.run`'),
    failure: failureSchema.nullable(),
    url: z.string().optional().describe('Its page in the tool that ran it'),
    streams: z.array(streamSchema),
    hasSnapshot: z
      .boolean()
      .describe('Whether its data is still kept, a dataset for each stream'),
    can: abilitiesSchema,
  })
  .meta({ id: 'Run' });

/**
 * One refresh of a dashboard, in the portal or in another tool.
 *
 * @public
 */
export type Run = z.infer<typeof runSchema>;

export const startRunBodySchema = z.strictObject({
  waiveBlocking: z
    .boolean()
    .optional()
    .describe('Publish even if a blocking check fails. Takes `can.manage`'),
});

/** @public */
export type StartRunBody = z.infer<typeof startRunBodySchema>;
