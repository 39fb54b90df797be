import { z } from 'zod';
import { parseInput } from '../../../platform/config/parse';
import { count, identifier, instant, list, parseEach } from '../fields';

const SCHEMA_URL = /\/(run-results|sources|freshness|manifest)\/v\d+\.json$/;

const metadataSchema = z.object({
  metadata: z.object({
    dbt_schema_version: z
      .string()
      .regex(
        SCHEMA_URL,
        'Expected that of run_results.json, sources.json, freshness.json or manifest.json.',
      ),
    dbt_version: z.string().nullish(),
    generated_at: instant,
    invocation_id: z.string().nullish(),
    invocation_started_at: instant.nullish(),
  }),
});

const resultsSchema = z.object({
  results: list,
  elapsed_time: z.number().nullish(),
  args: z
    .looseObject({
      which: z.string().nullish(),
      invocation_command: z.string().nullish(),
      empty: z.boolean().nullish(),
    })
    .nullish(),
});

export const nodesSchema = z.record(z.string(), z.unknown());

export const nodeSchema = z.object({
  config: z.object({ materialized: z.string().nullish() }).nullish(),
  attached_node: z.string().nullish(),
  depends_on: z.object({ nodes: z.array(z.string()).nullish() }).nullish(),
});

const manifestSchema = z.object({
  nodes: nodesSchema,
  sources: nodesSchema,
  unit_tests: nodesSchema.nullish(),
});

// The oldest schemas allow a number where dbt now writes text.
const words = z.union([z.number().transform(String), z.string()]).nullish();

const resultSchema = z.object({
  unique_id: identifier,
  // Not an enum: dbt adds statuses without a new schema version.
  status: identifier.toLowerCase(),
  message: words,
  error: words,
  failures: count,
  timing: list.nullish(),
  adapter_response: z.looseObject({ rows_affected: count }).nullish(),
  compiled_code: z.string().nullish(),
  relation_name: z.string().nullish(),
  batch_results: z.unknown().optional(),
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
  NodeId & {
    startedAt?: number;
    finishedAt?: number;
    /** For a test that is kept without its file: the models that the file suggested. */
    seemsOn?: string[];
  };

export type Artifact = z.infer<typeof metadataSchema> &
  Omit<z.infer<typeof resultsSchema>, 'results'> & {
    type: 'run-results' | 'sources' | 'freshness';
    results: Result[];
  };

export type Header = z.infer<typeof metadataSchema> & {
  type: Artifact['type'] | 'manifest';
};

/** The ids of the nodes that a project has. */
export type Manifest = z.infer<typeof metadataSchema> & {
  type: 'manifest';
  ids: string[];
  tested: TestedNodes;
};

/** By a test's id, the ids of the nodes that it is on. */
export type TestedNodes = Partial<Record<string, string[]>>;

export function parseNodeId(id: string): NodeId {
  const [kind, , name = id, ...rest] = id.split('.');
  return { kind, name, suffix: rest.join('.') || undefined };
}

/** Whether the node is a table or a view that dbt builds. */
export function isModel({ kind }: NodeId): boolean {
  return kind === 'model' || kind === 'seed' || kind === 'snapshot';
}

/** dbt 2 writes fewer arguments, and other times and statuses. */
export function isDbt2({ metadata }: Artifact): boolean {
  return parseInt(metadata.dbt_version ?? '', 10) >= 2;
}

export function isTest({ kind }: NodeId): boolean {
  return kind === 'test' || kind === 'unit_test';
}

export function parseResult(entry: unknown, index: number): Result {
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

/** A generic test is on the node that declares it. Any other is on all that it reads. */
export function nodesUnderTest(test: z.infer<typeof nodeSchema>): string[] {
  return test.attached_node
    ? [test.attached_node]
    : (test.depends_on?.nodes ?? []);
}

/** Which artifact a body is, and when it was made. */
export function parseHeader(body: unknown): Header {
  const { metadata } = parseInput(metadataSchema, body);
  const [, type] = SCHEMA_URL.exec(metadata.dbt_schema_version)!;
  return { metadata, type: type as Header['type'] };
}

/** A file of results, with each result still to be parsed. */
export function parseResultsFile(body: unknown): z.infer<typeof resultsSchema> {
  return parseInput(resultsSchema, body);
}

/** Validates the fields that we read of an artifact. Throws an `InputError` that names the field at fault. */
export function parseArtifact(body: unknown): Artifact | Manifest {
  const { metadata, type } = parseHeader(body);
  if (type === 'manifest') {
    const {
      nodes,
      sources,
      unit_tests: tests,
    } = parseInput(manifestSchema, body);
    const all = Object.entries({ ...nodes, ...sources, ...tests }).map(
      ([id, node]) => ({ id, ...parseInput(nodeSchema, node, id) }),
    );
    // An ephemeral model is never built, so it is no part of a refresh.
    const ids = all
      .filter(node => node.config?.materialized !== 'ephemeral')
      .map(({ id }) => id);
    const tested = Object.fromEntries(
      all
        .filter(node => isTest(parseNodeId(node.id)))
        .map(test => [test.id, nodesUnderTest(test)] as const)
        .filter(([, on]) => on.length > 0),
    );
    return { metadata, type, ids, tested };
  }
  const artifact = parseResultsFile(body);
  return {
    ...artifact,
    metadata,
    type,
    results: artifact.results.map(parseResult),
  };
}
