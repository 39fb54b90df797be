import { trimJson, type Trimmers } from './trimJson';

/** What is left of a file once its macros, columns and the SQL of its manifest are dropped. */
const MAX_KEPT = 64 * 2 ** 20;

const MAX_DESCRIPTION = 2000;

type Fields = Record<string, unknown>;

function only(value: unknown, ...keys: string[]): Fields {
  return Object.fromEntries(keys.map(key => [key, Object(value)[key]]));
}

function trimMeta(meta: unknown): Fields {
  return only(meta, 'owner', 'data_refresh');
}

function trimNode(entry: unknown): Fields {
  const { config, meta, description, depends_on: reads } = entry as Fields;
  return {
    ...only(entry, 'name', 'package_name', 'source_name', 'version', 'label'),
    ...only(entry, 'database', 'schema', 'alias', 'identifier', 'deferred'),
    ...only(entry, 'tags', 'group', 'owner', 'url', 'freshness'),
    ...only(entry, 'attached_node', 'created_at', 'original_file_path'),
    description:
      typeof description === 'string'
        ? description.slice(0, MAX_DESCRIPTION)
        : undefined,
    depends_on: only(reads, 'nodes'),
    meta: trimMeta(meta),
    config: {
      ...only(config, 'materialized', 'freshness', 'group'),
      meta: trimMeta(Object(config).meta),
    },
  };
}

const whole = (entry: unknown): unknown => entry;

const TRIMMERS: Trimmers = {
  metadata: whole,
  args: whole,
  results: whole,
  nodes: trimNode,
  sources: trimNode,
  exposures: trimNode,
  unit_tests: trimNode,
  groups: trimNode,
  metrics: trimNode,
  semantic_models: trimNode,
  saved_queries: trimNode,
  functions: trimNode,
};

/** The JSON of any of dbt's artifacts, with only what is read of it. */
export function trimArtifact(chunks: AsyncIterable<Buffer>): Promise<string> {
  return trimJson(chunks, TRIMMERS, MAX_KEPT);
}
