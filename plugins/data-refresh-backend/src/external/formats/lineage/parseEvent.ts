import { z } from 'zod';
import { parseInput } from '../../../platform/config/parse';
import { count, identifier, instant, list, parseEach } from '../fields';

const EVENT_TYPES = [
  'START',
  'RUNNING',
  'COMPLETE',
  'FAIL',
  'ABORT',
  'OTHER',
] as const;

const FACET_PLACES = ['inputFacets', 'outputFacets', 'facets'] as const;

const text = z.string().nullish();

const envelopeSchema = z.object({
  run: z.unknown().optional(),
  job: z.unknown().optional(),
  dataset: z.unknown().optional(),
});

const jobSchema = z.object({ namespace: identifier, name: identifier });

const ancestorSchema = z.object({
  run: z.object({ runId: identifier }),
  job: jobSchema,
});

// `producer` and `schemaURL` are required too, but real senders leave them out.
const eventSchema = z.object({
  run: z.object({
    runId: identifier,
    facets: z
      .object({
        errorMessage: z.object({ message: text }).nullish(),
        parent: ancestorSchema
          .extend({ root: ancestorSchema.nullish() })
          .nullish(),
        test: z.object({ tests: list.nullish() }).nullish(),
      })
      .nullish(),
  }),
  job: jobSchema.extend({
    facets: z
      .object({
        jobType: z.object({ integration: text, jobType: text }).nullish(),
      })
      .nullish(),
  }),
  eventTime: instant,
  eventType: z
    .string()
    .toUpperCase()
    .pipe(z.enum(EVENT_TYPES, `Expected one of ${EVENT_TYPES.join(', ')}.`))
    .nullish(),
  inputs: list.nullish(),
  outputs: list.nullish(),
});

const facetsSchema = z
  .object({
    outputStatistics: z.object({ rowCount: count, size: count }).nullish(),
    dataQualityAssertions: z.object({ assertions: list.nullish() }).nullish(),
  })
  .nullish();

const datasetSchema = z.object({
  namespace: text,
  name: identifier,
  facets: facetsSchema,
  inputFacets: facetsSchema,
  outputFacets: facetsSchema,
});

const findingSchema = z.object({
  severity: text,
  expected: z.unknown().optional(),
  actual: z.unknown().optional(),
});

const assertionSchema = findingSchema.extend({
  assertion: identifier,
  success: z.boolean().nullish(),
  name: text,
  column: text,
});

const testSchema = findingSchema.extend({ name: identifier, status: text });

export type Finding = z.infer<typeof findingSchema>;
type Assertion = z.infer<typeof assertionSchema>;
export type Test = z.infer<typeof testSchema>;
type EventType = (typeof EVENT_TYPES)[number];

export type Job = z.infer<typeof jobSchema>;
export type Ancestor = z.infer<typeof ancestorSchema>;

export interface Dataset {
  namespace: string;
  name: string;
  rows?: number;
  bytes?: number;
  assertions: Assertion[];
}

export interface RunEvent {
  type: EventType;
  time: number;
  runId: string;
  job: Job;
  /** The run that started this one, and the outermost run. */
  parent?: Ancestor;
  root?: Ancestor;
  /** For an event from dbt: `JOB` for the command, or else `MODEL`, `TEST`, `SQL` and so on. */
  dbtJobType?: string;
  error?: string;
  inputs: Dataset[];
  outputs: Dataset[];
  tests: Test[];
}

/** Senders differ on where they put a facet, so every place is read. */
function parseDataset(entry: unknown, path: string): Dataset {
  const dataset = parseInput(datasetSchema, entry, path);
  const statistics =
    dataset.outputFacets?.outputStatistics ?? dataset.facets?.outputStatistics;
  return {
    namespace: dataset.namespace ?? '',
    name: dataset.name,
    rows: statistics?.rowCount,
    bytes: statistics?.size,
    assertions: FACET_PLACES.flatMap(place =>
      parseEach(
        assertionSchema,
        dataset[place]?.dataQualityAssertions?.assertions,
        `${path}.${place}.dataQualityAssertions.assertions`,
      ),
    ),
  };
}

/** Validates the fields that we read. A job or dataset event gives undefined. */
export function parseEvent(body: unknown): RunEvent | undefined {
  const { run, job, dataset } = parseInput(envelopeSchema, body);
  if ((run === undefined || run === null) && (job || dataset)) {
    return undefined;
  }
  const event = parseInput(eventSchema, body);
  const { runId, facets } = event.run;
  const { namespace, name } = event.job;
  const { integration, jobType } = event.job.facets?.jobType ?? {};
  const datasets = (side: 'inputs' | 'outputs'): Dataset[] =>
    (event[side] ?? []).map((entry, index) =>
      parseDataset(entry, `${side}[${index}]`),
    );
  return {
    type: event.eventType ?? 'OTHER',
    time: event.eventTime,
    runId,
    job: { namespace, name },
    parent: facets?.parent ?? undefined,
    root: facets?.parent?.root ?? undefined,
    dbtJobType: (integration === 'DBT' && jobType) || undefined,
    error: facets?.errorMessage?.message || undefined,
    inputs: datasets('inputs'),
    outputs: datasets('outputs'),
    tests: parseEach(testSchema, facets?.test?.tests, 'run.facets.test.tests'),
  };
}
