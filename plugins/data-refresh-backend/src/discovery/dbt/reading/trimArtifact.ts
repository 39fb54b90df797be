import { trimJson, type Trimmers } from './trimJson';

/** What is left of a file once its macros, columns and the SQL of its manifest are dropped. */
const MAX_KEPT = 64 * 2 ** 20;

const MAX_DESCRIPTION = 2000;

type Fields = Record<string, unknown>;

function only(value: unknown, keys: string[]): Fields {
  const kept: Fields = {};
  for (const key of keys) {
    kept[key] = Object(value)[key];
  }
  return kept;
}

const NODE_FIELDS = [
  ...['name', 'package_name', 'source_name', 'version', 'label', 'tags'],
  ...['database', 'schema', 'alias', 'identifier', 'deferred'],
  ...['group', 'owner', 'url', 'freshness', 'attached_node'],
  ...['created_at', 'original_file_path', 'checksum'],
];
const META_FIELDS = ['owner', 'data_refresh'];

function trimNode(json: string): string {
  const node: Fields = JSON.parse(json);
  const { config, meta, description, depends_on: reads } = node;
  return JSON.stringify(
    Object.assign(only(node, NODE_FIELDS), {
      description:
        typeof description === 'string'
          ? description.slice(0, MAX_DESCRIPTION)
          : undefined,
      depends_on: only(reads, ['nodes']),
      meta: only(meta, META_FIELDS),
      config: {
        ...only(config, ['materialized', 'freshness', 'group']),
        meta: only(Object(config).meta, META_FIELDS),
      },
    }),
  );
}

const whole = (json: string): string => json;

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
