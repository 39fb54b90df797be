import type {
  DiscoveredItem,
  Listing,
} from 'backstage-plugin-data-refresh-node';
import { compact, get, sortBy, uniq } from 'lodash';
import { tableNameOf, type Outline, type OutlineNode } from './Outline';
import type { ManifestNode } from './parseManifest';

/** An owner is written as a name, a list of them, or `{name, email}`. */
function namesIn(owner: unknown): string[] {
  return [owner]
    .flat()
    .flatMap(each => [each, get(each, 'email'), get(each, 'name')].flat())
    .filter((name): name is string => typeof name === 'string' && name !== '');
}

function nameOf({ name, source_name: source, version }: ManifestNode): string {
  return compact([source, name, version && `v${version}`]).join('_');
}

function toItem(
  node: ManifestNode,
  { reads, isLive, hasFreshnessRule }: OutlineNode,
  groups: Map<string, ManifestNode>,
  source: string | undefined,
): DiscoveredItem {
  const meta = (path: string): unknown =>
    get(node.config?.meta, path) ?? get(node.meta, path);
  const schedule = meta('data_refresh.schedule');
  const group = node.group ?? node.config?.group;
  const tableName = tableNameOf(node);
  const table = tableName && {
    source,
    database: node.database ?? undefined,
    schema: node.schema ?? undefined,
    name: tableName,
  };
  // Another dbt project's public model is listed with no file, and is not built here.
  const isBuiltElsewhere =
    node.kind === 'source' || node.original_file_path === '';
  const hasDeadline = isBuiltElsewhere
    ? hasFreshnessRule
    : node.kind !== 'seed' || schedule !== undefined;
  const kind = hasDeadline ? 'reported' : 'static';

  return {
    id: node.id,
    name: nameOf(node),
    type: node.kind === 'exposure' ? 'dashboard' : 'table',
    title:
      node.label ||
      (node.source_name ? `${node.source_name}.${node.name}` : undefined),
    description: node.description || undefined,
    tags: node.tags ?? undefined,
    links: node.url ? [{ url: node.url }] : undefined,
    owners: uniq(
      [meta('owner'), node.owner, group, groups.get(group!)?.owner].flatMap(
        namesIn,
      ),
    ),
    refresh: { kind: isLive ? 'live' : kind },
    schedule: hasDeadline && !isLive ? schedule : undefined,
    tier: meta('data_refresh.tier'),
    runbook: meta('data_refresh.runbook'),
    objective: meta('data_refresh.objective'),
    onlyIfRead: !node.isOwn || undefined,
    reads,
    table: table || undefined,
    readsTables: table && isBuiltElsewhere ? [table] : undefined,
  };
}

/** What a manifest has, for the catalog. `source` is the project's warehouse. */
export function toListing(
  all: ManifestNode[],
  outline: Outline,
  source?: string,
): Listing {
  const outlined = new Map(outline.nodes.map(node => [node.id, node]));
  const groups = new Map(
    all
      .filter(({ kind }) => kind === 'group')
      .map(group => [group.name, group]),
  );
  // Of two things with one name, the project's own model comes first and gets it.
  const nodes = sortBy(
    all.filter(({ id }) => outlined.has(id)),
    node => !node.isOwn,
    node => node.kind !== 'model',
  );
  return {
    items: nodes.map(node =>
      toItem(node, outlined.get(node.id)!, groups, source),
    ),
    complete: true,
  };
}
