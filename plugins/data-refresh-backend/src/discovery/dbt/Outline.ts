import { get } from 'lodash';
import {
  isModel,
  isTest,
  nodesUnderTest,
} from '../../external/formats/dbt/parseArtifact';
import { cyclesOf } from '../../verdict/upstream/graph';
import { freshnessOf } from './Build';
import type { ManifestNode } from './parseManifest';

/** A model, seed, snapshot, source or exposure. */
export interface OutlineNode {
  id: string;
  reads: string[];
  tests: string[];
  /** Its `database.schema.name`, in lower case. */
  relation?: string;
  /** It holds no data of its own. */
  isLive?: boolean;
  hasFreshnessRule?: boolean;
  /** It is an installed package's, or is taken from another build. */
  isBorrowed?: boolean;
  /** The hash of its file. */
  checksum?: string;
  /** When dbt last parsed it, which is no earlier than its last edit. */
  parsedAt: number;
}

/** What results are read against: the part of a manifest that makes no entity. */
export interface Outline {
  at: number;
  /** Upstream first. */
  nodes: OutlineNode[];
}

/** All that results can be about. */
export function subjectsOf({ nodes }: Outline): Set<string> {
  return new Set(
    nodes.flatMap(({ id, tests }) => [id, freshnessOf(id), ...tests]),
  );
}

function isItem(node: ManifestNode): boolean {
  return isModel(node) || node.kind === 'source' || node.kind === 'exposure';
}

function hasFreshnessRule({ freshness, config }: ManifestNode): boolean {
  return ['warn_after.count', 'error_after.count'].some(
    path => typeof get(freshness ?? config?.freshness, path) === 'number',
  );
}

export function tableNameOf(node: ManifestNode): string | undefined {
  return node.kind === 'exposure' || node.config?.materialized === 'ephemeral'
    ? undefined
    : (node.alias ?? node.identifier ?? node.name);
}

function relationOf(node: ManifestNode): string | undefined {
  const name = tableNameOf(node);
  return name && node.schema
    ? [node.database, node.schema, name].filter(Boolean).join('.').toLowerCase()
    : undefined;
}

export function outlineOf(all: ManifestNode[], at: number): Outline {
  const byId = new Map(all.map(node => [node.id, node]));
  // A metric, a semantic model or a function passes on what it reads.
  const itemsAmong = (ids: string[]): string[] => {
    const reached = new Set(ids);
    const items = [];
    for (const id of reached) {
      const node = byId.get(id);
      if (node && isItem(node)) {
        items.push(id);
      } else {
        node?.depends_on?.nodes?.forEach(next => reached.add(next));
      }
    }
    return items;
  };

  const nodes = new Map<string, OutlineNode>(
    all.filter(isItem).map(node => [
      node.id,
      {
        id: node.id,
        reads: itemsAmong(node.depends_on?.nodes ?? []),
        tests: [],
        relation: relationOf(node),
        isLive:
          node.kind === 'exposure' ||
          ['view', 'ephemeral'].includes(node.config?.materialized ?? '') ||
          undefined,
        hasFreshnessRule: hasFreshnessRule(node) || undefined,
        isBorrowed: !node.isOwn || node.deferred || undefined,
        checksum: node.checksum?.checksum ?? undefined,
        parsedAt: Math.min(
          Math.floor((node.created_at ?? Infinity) * 1000),
          at,
        ),
      },
    ]),
  );
  for (const test of all.filter(isTest)) {
    for (const id of itemsAmong(nodesUnderTest(test))) {
      nodes.get(id)!.tests.push(test.id);
    }
  }
  // The components of a graph come out with those that they point to first.
  const order = cyclesOf(
    new Map([...nodes].map(([id, { reads }]) => [id, reads])),
  );
  return { at, nodes: [...order.keys()].map(id => nodes.get(id)!) };
}
