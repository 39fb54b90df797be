import { trimJson, type Trimmers } from './trimJson';

/** What is left of a file once its macros, columns and the SQL of its manifest are dropped. */
const MAX_KEPT = 64 * 2 ** 20;

const MAX_DESCRIPTION = 2000;

type Fields = Record<string, unknown>;

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A value that is not an object is left as it is, for the parser to refuse. */
function only(value: unknown, keys: string[], more: Fields = {}): unknown {
  if (!isObject(value)) {
    return value;
  }
  const kept: Fields = {};
  for (const key of keys) {
    kept[key] = value[key];
  }
  return Object.assign(kept, more);
}

const NODE_FIELDS = [
  ...['name', 'package_name', 'source_name', 'version', 'label', 'tags'],
  ...['database', 'schema', 'alias', 'identifier', 'deferred'],
  ...['group', 'owner', 'url', 'freshness', 'attached_node'],
  ...['created_at', 'original_file_path', 'checksum'],
];

/** People write what they like under `meta`, so none of it is refused. */
function trimMeta(meta: unknown): unknown {
  return only(isObject(meta) ? meta : {}, ['owner', 'data_refresh']);
}

function trimNode(json: string): string {
  const node: Fields = JSON.parse(json);
  const { config, meta, description, depends_on: reads } = node;
  return JSON.stringify(
    only(node, NODE_FIELDS, {
      description:
        typeof description === 'string'
          ? description.slice(0, MAX_DESCRIPTION)
          : undefined,
      depends_on: only(reads, ['nodes']),
      meta: trimMeta(meta),
      config: only(config ?? {}, ['materialized', 'freshness', 'group'], {
        meta: trimMeta(Object(config).meta),
      }),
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
