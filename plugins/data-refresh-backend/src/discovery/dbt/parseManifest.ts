import { createHash } from 'node:crypto';
import { InputError } from '@backstage/errors';
import { quote } from 'backstage-plugin-data-refresh-common/internal';
import { z } from 'zod';
import {
  isTest,
  nodeSchema,
  nodesSchema,
  parseNodeId,
} from '../../external/formats/dbt/parseArtifact';
import { parseInput } from '../../platform/config/parse';
import { mapInTurns } from './mapInTurns';
import { STORABLE_ID } from './records';

const text = z.string().nullish();
const section = nodesSchema.nullish();

const manifestSchema = z.object({
  metadata: z.object({ project_name: text, project_id: text }),
  nodes: nodesSchema,
  sources: nodesSchema,
  exposures: section,
  unit_tests: section,
  groups: section,
  metrics: section,
  semantic_models: section,
  saved_queries: section,
  functions: section,
});

/** People write what they like under `meta`, so none of it is refused. */
const metaSchema = z
  .object({
    owner: z.unknown().optional(),
    data_refresh: z.unknown().optional(),
  })
  .nullish();

const detailsSchema = nodeSchema.extend({
  name: text,
  package_name: text,
  source_name: text,
  version: z.union([z.string(), z.number()]).nullish(),
  label: text,
  description: text,
  url: text,
  tags: z.array(z.string()).nullish(),
  database: text,
  schema: text,
  alias: text,
  identifier: text,
  deferred: z.boolean().nullish(),
  original_file_path: text,
  checksum: z.object({ checksum: text }).nullish(),
  /** When dbt last parsed the node, in seconds. */
  created_at: z.number().nullish(),
  group: text,
  owner: z.unknown().optional(),
  freshness: z.unknown().optional(),
  meta: metaSchema,
  config: z
    .object({
      materialized: text,
      group: text,
      freshness: z.unknown().optional(),
      meta: metaSchema,
    })
    .nullish(),
});

/** Anything that a manifest lists: a model, a test, a source, a group and so on. */
export type ManifestNode = z.infer<typeof detailsSchema> & {
  id: string;
  kind: string;
  name: string;
  /** It is the project's own, and not an installed package's. */
  isOwn: boolean;
};

/** Validates the nodes of a manifest. Throws an `InputError` that names the field at fault. */
export function parseManifest(body: unknown): Promise<ManifestNode[]> {
  const { metadata, ...sections } = parseInput(manifestSchema, body);
  const { project_name: ownName, project_id: ownId } = metadata;
  // Before dbt 1.6, a manifest has only a hash of the project's name.
  const isOwn = (name: string): boolean =>
    ownName
      ? name === ownName
      : !ownId || createHash('md5').update(name).digest('hex') === ownId;
  return mapInTurns(
    Object.values(sections).flatMap(nodes => Object.entries(nodes ?? {})),
    ([id, entry]) => {
      const { kind, name } = parseNodeId(id);
      if (!isTest({ kind, name }) && !STORABLE_ID.test(id)) {
        throw new InputError(
          `${quote(id)}: Expected an id of one line, with up to 500 characters.`,
        );
      }
      const node = parseInput(detailsSchema, entry, id);
      return {
        ...node,
        id,
        kind,
        name: node.name ?? name,
        isOwn: isOwn(node.package_name ?? id.split('.')[1] ?? ''),
      };
    },
  );
}
