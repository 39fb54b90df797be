import { z } from 'zod';
import { linkSchema } from '../definition/linkSchema';
import { arrayOf } from '../definition/typed';
import { reasonSchema } from './incident';
import { count } from './parts';
import { RUN_STAGES, runSchema, streamSchema } from './run';

const time = z.iso
  .datetime({
    offset: true,
    error: 'Expected a time with its zone, such as 2027-01-04T08:00:00Z.',
  })
  .transform(text => Date.parse(text));

/** Scripts send null for what they do not know. */
function known<T extends z.ZodType>(schema: T) {
  return schema.nullish().transform(value => value ?? undefined);
}

export const reportBodySchema = z.strictObject({
  id: z
    .union([z.int().transform(String), z.string().min(1).max(200)])
    .describe('Reports with one id are about one run'),
  status: z.enum(['queued', 'running', 'succeeded', 'failed', 'cancelled']),
  stage: known(z.enum(RUN_STAGES)),
  attempt: known(z.int().min(1).max(1_000_000)),
  startedAt: known(time),
  finishedAt: known(time),
  rowsRead: known(count),
  rowsLanded: known(count),
  bytes: known(count),
  streams: known(
    arrayOf(
      z.strictObject({
        name: z.string().min(1),
        state: streamSchema.shape.state,
        rows: known(count),
      }),
    ),
  ),
  partial: known(z.boolean()).describe(
    'The run covered only part of the job, so it says nothing of the streams that it does not list',
  ),
  warnings: known(arrayOf(z.string())),
  message: known(z.string()),
  url: known(linkSchema).describe(
    "The run's page in its tool, which alerts link to",
  ),
});

/** @public */
export type ReportBody = z.input<typeof reportBodySchema>;

export const receiptSchema = z
  .object({
    runId: z.string().nullable().describe('Null if it was no refresh'),
    checks: count.describe('How many results of tests it held'),
    note: z.string().optional(),
  })
  .meta({ id: 'Receipt' });

/** @public */
export type Receipt = z.infer<typeof receiptSchema>;

const airflowId = z.string().max(250).optional();

/** What ran dbt: an Airflow task, or any job that has a page. */
export const artifactQuerySchema = z.strictObject({
  dag: airflowId,
  dagRun: airflowId,
  task: airflowId,
  attempt: z.coerce.number<string | number>().int().positive().optional(),
  runUrl: linkSchema
    .optional()
    .describe('The page of the job that ran dbt, which alerts link to'),
});

/** @public */
export type ArtifactQuery = z.infer<typeof artifactQuerySchema>;

export const artifactReceiptSchema = z
  .object({
    type: z.enum(['manifest', 'results', 'freshness']),
    outcome: z
      .enum(['recorded', 'kept', 'outdated', 'ignored'])
      .describe(
        "`kept` results count once a manifest shows them to be production's",
      ),
    nodes: count.describe('How many things it lists, or has results for'),
    note: z.string().optional(),
  })
  .meta({ id: 'ArtifactReceipt' });

/** @public */
export type ArtifactReceipt = z.infer<typeof artifactReceiptSchema>;

export const statusCheckSchema = z
  .object({
    answered: z.boolean(),
    message: z.string().describe('What the tool said, in a sentence'),
    run: runSchema.nullable().describe('The run in flight, or else the latest'),
  })
  .meta({ id: 'StatusCheck' });

/** @public */
export type StatusCheck = z.infer<typeof statusCheckSchema>;

export const targetSchema = z.object({
  title: z.string(),
  target: z.unknown().describe('As `spec.refresh.target` is written'),
  declared: z.boolean().describe('Some dashboard follows it already'),
});

/** @public */
export type Target = z.infer<typeof targetSchema>;

export const troubledPartSchema = z
  .object({
    id: z
      .string()
      .describe('Empty for what the job does apart from its streams'),
    name: z.string(),
    state: z
      .enum(['failed', 'skipped', 'late'])
      .describe(
        '`skipped`: a run failed before building it. `late`: the latest runs left it out',
      ),
  })
  .meta({ id: 'TroubledPart' });

/**
 * A model, task, stream or child job that keeps a dashboard from being up to
 * date.
 *
 * @public
 */
export type TroubledPart = z.infer<typeof troubledPartSchema>;

export const dismissalBodySchema = z
  .strictObject({
    parts: arrayOf(z.string()).optional().describe('The ids of parts'),
    checks: arrayOf(z.string())
      .optional()
      .describe('The names of reported tests'),
    reason: reasonSchema,
  })
  .refine(
    ({ parts, checks }) => parts?.length || checks?.length,
    'Name at least one of parts or checks.',
  );

/** @public */
export type DismissalBody = z.infer<typeof dismissalBodySchema>;
