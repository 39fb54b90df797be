import { z } from 'zod';
import { parseInput } from '../../../platform/config/parse';
import { count, identifier, instant, list, parseEach } from '../fields';

const SCHEMA_URL = /\/(run-results|sources)\/v\d+\.json$/;

const artifactSchema = z.object({
  metadata: z.object({
    dbt_schema_version: z
      .string()
      .regex(SCHEMA_URL, 'Expected that of run_results.json or sources.json.'),
    generated_at: instant,
    invocation_id: z.string().nullish(),
    invocation_started_at: instant.nullish(),
  }),
  results: list,
  elapsed_time: z.number().nullish(),
  args: z
    .object({
      which: z.string().nullish(),
      empty: z.boolean().nullish(),
      sample: z.unknown().optional(),
    })
    .nullish(),
});

// The oldest schemas allow a number where dbt now writes text.
const words = z.union([z.number().transform(String), z.string()]).nullish();

const resultSchema = z.object({
  unique_id: identifier,
  // Not an enum: dbt adds statuses without a new schema version.
  status: identifier,
  message: words,
  error: words,
  failures: count,
  timing: list.nullish(),
  adapter_response: z.looseObject({ rows_affected: count }).nullish(),
  compiled_code: z.string().nullish(),
  max_loaded_at: z.string().nullish(),
});

const stepSchema = z.object({
  started_at: instant.nullish(),
  completed_at: instant.nullish(),
});

/** The parts of a `unique_id`, such as `model.shop.orders.v2`. */
interface NodeId {
  kind: string;
  name: string;
  /** A model's version, a generic test's hash, or a unit test's own name. */
  suffix?: string;
}

/** What became of one model, test, source or other node. */
export type Result = z.infer<typeof resultSchema> &
  NodeId & { startedAt?: number; finishedAt?: number };

export type Artifact = Omit<z.infer<typeof artifactSchema>, 'results'> & {
  isFreshness: boolean;
  results: Result[];
};

export function parseNodeId(id: string): NodeId {
  const [kind, , name = id, ...rest] = id.split('.');
  return { kind, name, suffix: rest.join('.') || undefined };
}

/** Whether the node is a table or a view that dbt builds. */
export function isModel({ kind }: NodeId): boolean {
  return kind === 'model' || kind === 'seed' || kind === 'snapshot';
}

export function isTest({ kind }: NodeId): boolean {
  return kind === 'test' || kind === 'unit_test';
}

function parseResult(entry: unknown, index: number): Result {
  const path = `results[${index}]`;
  const result = parseInput(resultSchema, entry, path);
  const id = parseNodeId(result.unique_id);
  const steps = isModel(id)
    ? parseEach(stepSchema, result.timing, `${path}.timing`)
    : [];
  return {
    ...result,
    ...id,
    startedAt: steps.at(0)?.started_at ?? undefined,
    finishedAt: steps.at(-1)?.completed_at ?? undefined,
  };
}

/** Validates the fields that we read of `run_results.json` or `sources.json`. */
export function parseArtifact(body: unknown): Artifact {
  const artifact = parseInput(artifactSchema, body);
  const [, type] = SCHEMA_URL.exec(artifact.metadata.dbt_schema_version) ?? [];
  return {
    ...artifact,
    isFreshness: type === 'sources',
    results: artifact.results.map(parseResult),
  };
}
