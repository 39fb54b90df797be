import type { Dataset } from 'backstage-plugin-data-refresh-common';
import type { DiscoveredItem } from 'backstage-plugin-data-refresh-node';
import { compact } from 'lodash';
import type { SourceContext } from '../../refresh/SourceContext';
import { findDashboards } from '../../verdict/dashboards/DashboardRecord';
import { joinTables, type FindSchemas, type Joined } from './joinTables';
import { findReportedTables } from './reportedTables';
import { Servers } from './Servers';

/** Where the sync learns of tables. No catalog file can say that it writes one. */
export interface TableFacts {
  /** What the projects have listed, with no `entityHash` for what is left out. */
  findItems(): Promise<
    { project: string; item: DiscoveredItem; entityHash: string | null }[]
  >;
  findSchemas: FindSchemas;
}

/** The queries of a dashboard that the portal runs. */
export interface Queries {
  source: string;
  datasets: Dataset[];
  owner: string | null;
}

/** Joins discovered things, OpenLineage jobs and declared datasets by their tables. All are keyed by ref. */
export async function readTableLinks(
  { db, clock, sources }: SourceContext,
  { findItems, findSchemas }: TableFacts,
  declared: ReadonlyMap<string, Queries>,
): Promise<Map<string, Joined>> {
  const keyOf = (project: string | null, itemId: string | null): string =>
    `${project} ${itemId}`;
  const items = new Map(
    (await findItems()).map(each => [keyOf(each.project, each.item.id), each]),
  );
  const projects = [...new Set([...items.values()].map(each => each.project))];
  const rows = await findDashboards(
    db,
    { project: projects, setAside: false },
    'entityRef',
    'project',
    'itemId',
    'projectOwner',
  );
  const watched = new Map(
    rows
      .map(row => [keyOf(row.project, row.itemId), row] as const)
      .filter(([key]) => items.get(key)?.entityHash),
  );

  const uses = await findReportedTables(db, clock());
  const leftOut = new Map<string, string[]>();
  for (const [key, { project, item }] of items) {
    const row = watched.get(key);
    if (row) {
      uses.set(row.entityRef, { ...item, owner: row.projectOwner });
      leftOut.set(
        row.entityRef,
        (item.reads ?? [])
          .filter(id => !watched.has(keyOf(project, id)))
          .map(id => items.get(keyOf(project, id))?.item.name ?? id),
      );
    }
  }

  // Parsing is spared where no table is known.
  const servers = new Servers(sources);
  const known = new Set(
    [...uses.values()]
      .flatMap(use => compact([use.table, ...(use.writesTables ?? [])]))
      .flatMap(table => servers.serverOf(table)?.id ?? []),
  );
  for (const [ref, { source, datasets, owner }] of declared) {
    if (known.has(servers.serverOf({ source })?.id ?? '')) {
      uses.set(ref, {
        owner,
        queries: datasets.map(({ sql }) => ({ source, sql })),
      });
    }
  }

  const joined = await joinTables(sources, uses, findSchemas);
  leftOut.forEach((names, ref) => joined.get(ref)!.tables.push(...names));
  return joined;
}
